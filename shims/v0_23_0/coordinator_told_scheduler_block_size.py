"""A cache coordinator is told the scheduler's block size.

The plugin's own is for DeepSeek V4 and for hybrid models under context parallelism, and is refused.
"""

from typing import Any

from ascend_compat import (
    Has,
    Lacks,
    Model,
    Shim,
    Together,
    UnsupportedError,
    Wrap,
)

FACTORY = "vllm.v1.core.kv_cache_coordinator:get_kv_cache_coordinator"
PATCH = "vllm_ascend.patch.platform.patch_kv_cache_coordinator"


def only_vllms(choose: Any, *, kv_cache_config: Any, **kwargs: Any) -> Any:
    from vllm_ascend.patch.platform import patch_kv_cache_coordinator as patch

    split = (
        kwargs["dcp_world_size"] * kwargs["pcp_world_size"] > 1 and len(kv_cache_config.kv_cache_groups) > 1
    )
    if split or patch._is_deepseek_v4_kv_cache_config(kv_cache_config):
        raise UnsupportedError("This model's KV cache needs vllm-ascend 0.22.1rc1 or later on this vLLM.")
    return patch._orig_get_kv_cache_coordinator(kv_cache_config=kv_cache_config, **kwargs)


SHIM = Shim(
    since="0.23.0",
    plugins_from="0.21.0rc1.dev0",
    adapted_in="0.21.0rc1",
    when=[Has(FACTORY, "scheduler_block_size"), Lacks(PATCH, "scheduler_block_size"), Has(PATCH)],
    actions=[Wrap(f"{PATCH}:get_kv_cache_coordinator", around=only_vllms, once_imported=PATCH)],
    broken=[Model("DeepSeek V4", "DeepseekV4"), Together("hybrid", "context-parallel")],
)
