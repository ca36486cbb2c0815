"""A finished request's uncached blocks are now the next to be used. vLLM 0.23.0 does that only for windows.

Every later block table and slot mapping would differ from those that the plugin was released with.
"""

from collections.abc import Callable
from itertools import groupby
from typing import Any

from ascend_compat import Has, Lacks, Shim, Wrap

from ..shared.replacing import replaced

MANAGERS = "vllm.v1.core.single_type_kv_cache_manager"


def has_no_window(manager: Any, request_id: str) -> bool:
    from vllm.v1.core.single_type_kv_cache_manager import SlidingWindowManager

    return not isinstance(manager, SlidingWindowManager)


def to_the_back(free: Callable[..., None], manager: Any, request_id: str) -> None:
    """The pool sorts what it is given into cached and uncached blocks, so it gets one kind at a time."""
    blocks = reversed(manager.pop_blocks_for_free(request_id))
    queue = manager.block_pool.free_block_queue
    with replaced(queue, "prepend_n", queue.append_n):
        for _, alike in groupby(blocks, key=lambda block: block.block_hash is None):
            manager.block_pool.free_blocks(alike)


SHIM = Shim(
    since="0.24.0",
    plugins_from="0.23.0rc1",
    adapted_in="0.24.0rc1",
    upstream_pr=42656,
    when=[
        Has("vllm.v1.core.block_pool:BlockPool.free_blocks", "prepend_n("),
        Lacks("vllm.v1.core.block_pool:BlockPool.free_blocks", "prepend: bool"),
        Has(f"{MANAGERS}:SingleTypeKVCacheManager.pop_blocks_for_free"),
        Has("vllm_ascend.ops.fused_moe.fused_moe_0_23_0"),
    ],
    actions=[Wrap(f"{MANAGERS}:SingleTypeKVCacheManager.free", around=to_the_back, only_if=has_no_window)],
)
