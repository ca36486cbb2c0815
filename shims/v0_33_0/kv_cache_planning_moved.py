"""KV cache planning got a module of its own, and sizes memory through a builder.

The plugin's layouts for DeepSeek V4 and GLM-5 Next hook the old way of sizing. For any other model those two
hooks only pass the call on, so they are left where vLLM no longer looks.
"""

from typing import Any

from ascend_compat import Has, Model, Moved, Refuse, Shim

OLD, NEW = "vllm.v1.core.kv_cache_utils", "vllm.v1.core.kv_cache_planning"
MOVED = [
    "_approximate_gcd",
    "_get_kv_cache_groups_uniform_page_size",
    "_get_packed_kv_cache_groups",
    "_warn_if_unannotated_eagle_mamba",
    "create_kv_cache_group_specs",
    "get_kv_cache_config_from_groups",
    "get_kv_cache_groups",
    "max_memory_usage_bytes",
    "may_override_num_blocks",
    "unify_hybrid_kv_cache_specs",
]
SIZING = ["_annotate_eagle_groups", "_max_memory_usage_bytes_from_groups", "_pool_bytes_per_block"]
FEATURE = "A model with a KV cache layout of the plugin's own (DeepSeek V4, GLM-5 Next)"


def has_own_layout(config: Any) -> bool:
    return any(name.startswith(("DeepseekV4", "Glm5Next")) for name in config.architectures)


SHIM = Shim(
    since="0.33.0",
    until="0.35.0",
    plugins_from="0.30.0rc1",
    adapted_in="0.35.0rc1",
    when=[Has(f"{NEW}:may_override_num_blocks")],
    actions=[
        *(Moved(f"{OLD}:{name}", to=NEW) for name in MOVED),
        *(Refuse(f"{OLD}:{name}", FEATURE) for name in SIZING),
        Refuse("vllm.config.model:ModelConfig.registry", FEATURE, only_if=has_own_layout),
    ],
    covers=[f"{OLD}:{name}" for name in SIZING],
    broken=[Model("DeepSeek V4", "DeepseekV4"), Model("GLM-5 Next", "Glm5Next")],
)
