"""clear_metadata became its opposite, defer_finalize, which also leaves waiting for saves to the caller.

The plugin defers under speculation, and would never wait: KV blocks would silently go unsaved.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from operator import not_
from typing import Any

from ascend_compat import Adapt, Has, Lacks, Shim, Wrap

RUNNER = "vllm_ascend.worker.model_runner_v1"
METHOD = "maybe_get_kv_connector_output"


@contextmanager
def _still_waiting(step: Callable[..., Any], output: Any, defer_finalize: bool = False) -> Iterator[Any]:
    from vllm.distributed.kv_transfer import get_kv_transfer_group, has_kv_transfer_group

    with step(output, defer_finalize) as result:
        try:
            yield result
        finally:
            if defer_finalize and has_kv_transfer_group():
                get_kv_transfer_group().wait_for_save()


SHIM = Shim(
    since="0.18.0",
    until="0.34.0",
    plugins_from="0.16.0rc1",
    adapted_in="0.18.0rc1",
    upstream_pr=35158,
    when=[
        Has("vllm.v1.worker.kv_connector_model_runner_mixin", "defer_finalize"),
        Lacks(RUNNER, "defer_finalize"),
    ],
    actions=[
        Wrap(f"{RUNNER}:NPUModelRunner.{METHOD}", around=_still_waiting),
        Adapt(
            f"{RUNNER}:NPUModelRunner.{METHOD}",
            convert={"clear_metadata": not_},
            rename={"clear_metadata": "defer_finalize"},
        ),
    ],
    covers=[f"vllm.v1.worker.gpu_model_runner.GPUModelRunner.{METHOD}"],
)
