"""vLLM asks torch.accelerator for free memory, which asserts on torch-npu's allocator."""

from typing import Any

from ascend_compat import Has, Shim, Wrap


def from_npu(get_memory_info: Any, /, *device: Any) -> Any:
    import torch

    return torch.npu.mem_get_info(*device)


SHIM = Shim(
    since="0.25.0",
    plugins_from="0.23.0rc1",
    adapted_in="0.24.0rc1",
    upstream_pr=44825,
    when=[Has("vllm.utils.mem_utils", "torch.accelerator.get_memory_info")],
    actions=[
        Wrap(
            "torch.accelerator:get_memory_info",
            around=from_npu,
            once_imported="vllm_ascend.patch.platform.patch_torch_accelerator",
        )
    ],
)
