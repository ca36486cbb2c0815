"""A cache manager's allocate_new_computed_blocks was split into a local step and an external one.

The plugin still calls it, and overrides it to count DeepSeek-V4's compressed tokens.
"""

from collections.abc import Callable
from typing import Any

from ascend_compat import Has, Lacks, Shim, Supply, Wrap

MANAGER = "vllm.v1.core.single_type_kv_cache_manager:SingleTypeKVCacheManager"
COMPRESSED = "vllm_ascend.core.single_type_kv_cache_manager:CompressAttentionManager"


def both_steps(
    self: Any,
    request_id: str,
    new_computed_blocks: Any,
    num_local_computed_tokens: int,
    num_external_computed_tokens: int,
) -> None:
    if request_id in self.num_cached_block:  # a running request has been through both
        return
    counts = num_local_computed_tokens, num_external_computed_tokens
    self.add_local_computed_blocks(request_id, new_computed_blocks, *counts)
    self.allocate_external_computed_blocks(request_id, *counts)


def in_compressed_tokens(
    allocate: Callable[..., None], self: Any, request_id: str, local: int, external: int
) -> None:
    cached, total = local // self.compress_ratio, (local + external) // self.compress_ratio
    allocate(self, request_id, cached, total - cached)


SHIM = Shim(
    since="0.24.0",
    plugins_from="0.23.0rc1",
    adapted_in="0.24.0rc1",
    upstream_pr=44409,
    when=[
        Has(f"{MANAGER}.allocate_external_computed_blocks"),
        Lacks(f"{COMPRESSED}.allocate_external_computed_blocks"),
    ],
    actions=[
        Supply(f"{MANAGER}.allocate_new_computed_blocks", both_steps),
        Wrap(f"{COMPRESSED}.allocate_external_computed_blocks", around=in_compressed_tokens),
    ],
)
