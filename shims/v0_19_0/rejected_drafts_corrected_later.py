"""With async scheduling, _update_states assumes every draft was accepted and returns the correction.

The plugin drops the result, and would silently decode from the wrong positions.
"""

from collections.abc import Callable
from typing import Any

from ascend_compat import Has, Lacks, Shim, Wrap

RUNNER = "vllm_ascend.worker.model_runner_v1:NPUModelRunner"


def _correct_now(correction: Callable[[], None] | None, *args: Any, **kwargs: Any) -> None:
    if correction is not None:
        correction()


SHIM = Shim(
    since="0.19.0",
    until="0.34.0",
    plugins_from="0.14.0rc1",
    adapted_in="0.19.1rc1",
    upstream_pr=32951,
    when=[
        Has(
            "vllm.v1.worker.gpu_model_runner:GPUModelRunner._update_states",
            "deferred_spec_decode_corrections",
        ),
        Lacks(RUNNER, "= self._update_states("),
    ],
    actions=[Wrap(f"{RUNNER}._update_states", after=_correct_now)],
    covers=["vllm.v1.worker.gpu_model_runner.GPUModelRunner._update_states"],
)
