"""Prefix-cache hits are now counted by the scheduling loop. The plugin's copies leave that to the lookup."""

from typing import Any

from ascend_compat import Has, Shim, Wrap


def record(result: tuple[Any, ...], manager: Any, request: Any) -> tuple[Any, ...]:
    manager.record_prefix_cache_stats(request, result[1])
    return result


MANAGER = "vllm.v1.core.kv_cache_manager:KVCacheManager"

SHIM = Shim(
    since="0.27.0",
    plugins_from="0.26.0rc1",
    adapted_in="0.27.1rc1",
    when=[Has(f"{MANAGER}.record_prefix_cache_stats")],
    actions=[Wrap(f"{MANAGER}.get_computed_blocks", after=record)],
)
