"""Whether to pin host memory is a constant, and no longer an attribute of the runner."""

from typing import Any

from ascend_compat import (
    Has,
    Lacks,
    Shim,
    Supply,
)

RUNNER = "vllm_ascend.worker.model_runner_v1"


def pinned() -> Any:
    from vllm.utils.torch_utils import PIN_MEMORY

    return PIN_MEMORY


SHIM = Shim(
    since="0.24.0",
    plugins_from="0.23.0rc1.dev0",
    adapted_in="0.23.0rc1",
    when=[
        Has("vllm.utils.torch_utils", "PIN_MEMORY"),
        Lacks("vllm.v1.worker.gpu_model_runner", "self.pin_memory ="),
        Lacks(RUNNER, "self.pin_memory ="),
    ],
    actions=[Supply(f"{RUNNER}:NPUModelRunner.pin_memory", build=pinned)],
)
