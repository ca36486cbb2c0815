"""KV cache planning takes each layer's manager with its spec, and lost helpers that other layouts used."""

from typing import Any

from ascend_compat import (
    Has,
    Lacks,
    Model,
    Refuse,
    Shim,
    Supply,
)

OLD, NEW = "vllm.v1.core.kv_cache_utils", "vllm.v1.core.kv_cache_planning"
GONE = ["create_kv_cache_group_specs", "may_override_num_blocks", "unify_hybrid_kv_cache_specs"]
FEATURE = "A model with a KV cache layout of the plugin's own (DeepSeek V4, GLM-5 Next)"


def groups_of_specs(vllm_config: Any, specs: dict[str, Any]) -> Any:
    """Any other kind of layer was refused when its spec was made."""
    from vllm.v1.core.kv_cache_planning import get_kv_cache_groups
    from vllm.v1.core.single_type_kv_cache_manager import FullAttentionManager

    configs = {name: FullAttentionManager.layer_config(spec) for name, spec in specs.items()}
    return get_kv_cache_groups(vllm_config, configs)


SHIM = Shim(
    since="0.35.0",
    plugins_from="0.30.0rc1",
    adapted_in="0.35.0rc1",
    when=[Has(NEW), Lacks(f"{NEW}:may_override_num_blocks")],
    actions=[
        Supply(f"{OLD}:get_kv_cache_groups", groups_of_specs),
        *(Refuse(f"{OLD}:{name}", FEATURE) for name in GONE),
    ],
    broken=[Model("DeepSeek V4", "DeepseekV4"), Model("GLM-5 Next", "Glm5Next")],
)
