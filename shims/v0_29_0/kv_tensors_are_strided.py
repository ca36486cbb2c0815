"""The KV cache is planned as one allocation, in which each tensor places its layers by strides.

The plugin allocates one buffer for each set of layers that lie on the same bytes, so it is told those sets.
"""

from dataclasses import dataclass
from itertools import pairwise
from typing import Any

from ascend_compat import (
    Has,
    Shim,
    UnsupportedError,
    Wrap,
)


@dataclass
class Buffer:
    size: int
    shared_by: list[str]
    offset: int = 0
    block_stride: int = 0


def as_buffers(worker: Any, kv_cache_config: Any) -> None:
    ranges: dict[range, list[str]] = {}
    for tensor in kv_cache_config.kv_cache_tensors:
        size = tensor.block_stride * kv_cache_config.num_blocks
        for place, layer in enumerate(tensor.layers):
            start = tensor.offset + place * tensor.layer_stride
            ranges.setdefault(range(start, start + size), []).append(layer)
    ordered = sorted(ranges, key=lambda each: each.start)
    whole_pages = worker.cache_config.get_resolved_kv_cache_layout().name.startswith("LB")
    if not whole_pages or any(first.stop > second.start for first, second in pairwise(ordered)):
        raise UnsupportedError(
            "This vllm-ascend cannot allocate a KV cache whose layers are interleaved. "
            "Unset VLLM_KV_CACHE_LAYOUT; if it is not set, this model needs vllm-ascend 0.28.0rc1 or later."
        )
    kv_cache_config.kv_cache_tensors = [Buffer(len(each), ranges[each]) for each in ordered]


SHIM = Shim(
    since="0.29.0",
    plugins_from="0.26.0rc1",
    adapted_in="0.28.0rc1",
    when=[Has("vllm.v1.kv_cache_interface:KVCacheTensor.layer_stride")],
    actions=[Wrap("vllm_ascend.worker.worker:NPUWorker.initialize_from_config", before=as_buffers)],
    covers=["vllm.v1.kv_cache_interface.KVCacheTensor.shared_by"],
    broken=["offloading", "simple-offloading", "weight-offloading", "other-offloading"],
)
