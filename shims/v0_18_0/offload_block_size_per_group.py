"""An offloading spec has a block size for each KV cache group, and a factor for the offloaded size."""

from typing import Any

from ascend_compat import Adapt, Has, Shim, Supply

SPEC = "vllm.v1.kv_offload.spec:OffloadingSpec"


def _only(sizes: tuple[int, ...]) -> int:
    (size,) = sizes  # vLLM's offloading connector takes one group only
    return size


def _offloaded(self: Any) -> Any:
    return _only(self.gpu_block_size) * self.block_size_factor


SHIM = Shim(
    since="0.18.0",
    until="0.19.0",
    plugins_from="0.14.0rc1",
    adapted_in="0.18.0rc1",
    upstream_pr=36610,
    when=[Has(SPEC, "block_size_factor"), Has("vllm.v1.kv_offload.lru_manager")],
    actions=[
        Supply(f"{SPEC}.offloaded_block_size", property(_offloaded)),
        Adapt("vllm_ascend.kv_offload.npu:CpuNpuOffloadingHandler", convert={"gpu_block_size": _only}),
    ],
)
