"""A cache hit may end inside a block, so managers return its length and are told it when they allocate.

The plugin's manager for MLA hits whole blocks only. Its coordinator for several kinds of cache would misread
what vLLM's managers return.
"""

from typing import Any

from ascend_compat import (
    Has,
    Model,
    Refuse,
    Shim,
    Wrap,
)

BASE = "vllm.v1.core.single_type_kv_cache_manager:SingleTypeKVCacheManager"
MANAGER = "vllm_ascend.core.single_type_kv_cache_manager:CompressAttentionManager"


def with_length(
    blocks: Any,
    cls: Any,
    *,
    kv_cache_spec: Any,
    dcp_world_size: int = 1,
    pcp_world_size: int = 1,
    **rest: Any,
) -> Any:
    tokens = kv_cache_spec.block_size * kv_cache_spec.compress_ratio * dcp_world_size * pcp_world_size
    return blocks, len(blocks[0]) * tokens


def in_compressed_tokens(
    _: Any,
    manager: Any,
    request_id: str,
    tokens: int,
    blocks: Any,
    computed: int,
    local: int,
    main: int,
    **options: Any,
) -> Any:
    from vllm.v1.core.single_type_kv_cache_manager import FullAttentionManager

    ratio, count = manager.compress_ratio, FullAttentionManager.get_num_blocks_to_allocate
    return count(manager, request_id, tokens // ratio, blocks, computed, local, main // ratio, **options)


SHIM = Shim(
    since="0.26.0",
    plugins_from="0.23.0rc1",
    adapted_in="0.25.1rc1",
    when=[Has(f"{BASE}.get_num_blocks_to_allocate", "num_local_computed_tokens")],
    actions=[
        Wrap(f"{MANAGER}.find_longest_cache_hit", after=with_length),
        Wrap(f"{MANAGER}.get_num_blocks_to_allocate", around=in_compressed_tokens),
        Refuse(
            "vllm_ascend.patch.platform.patch_kv_cache_coordinator:AscendHybridKVCacheCoordinator.__init__",
            "DeepSeek V4, or prefix caching with several kinds of KV cache,",
        ),
    ],
    upstream_pr=46384,
    covers=[f"{MANAGER}.get_num_blocks_to_allocate"],
    broken=[Model("DeepSeek V4", "DeepseekV4"), "hybrid-prefix-caching"],
)
