"""vLLM measures memory through torch.accelerator, which cannot reach torch-npu's allocator."""

from collections.abc import Callable
from typing import Any

from ascend_compat import Has, Lacks, Shim, Wrap

NAMES = ("empty_cache", "memory_reserved", "memory_stats", "reset_peak_memory_stats")


def _on_npu(name: str) -> Callable[..., Any]:
    def call(_: object, *args: Any, **kwargs: Any) -> Any:
        import torch

        return getattr(torch.npu, name)(*args, **kwargs)

    return call


SHIM = Shim(
    since="0.18.0",
    plugins_from="0.14.0rc1",
    adapted_in="0.18.0rc1",
    upstream_pr=37031,
    when=[
        Has("vllm.utils.mem_utils", "torch.accelerator.memory_stats"),
        Lacks("vllm_ascend.patch.platform.patch_torch_accelerator"),
    ],
    actions=[
        Wrap(f"torch.accelerator:{name}", around=_on_npu(name), once_imported="vllm_ascend.patch.platform")
        for name in NAMES
    ],
)
