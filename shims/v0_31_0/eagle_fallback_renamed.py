"""The rule that finds DeepSeek V4's draft layers by position now serves others, under a general name."""

from ascend_compat import Adapt, Has, Shim

SHIM = Shim(
    since="0.31.0",
    until="0.33.0",
    plugins_from="0.28.0rc1",
    adapted_in="0.35.0rc1",
    when=[Has("vllm.v1.core.kv_cache_utils:_annotate_eagle_groups", "use_trailing_layer_fallback")],
    actions=[
        Adapt(
            "vllm.v1.core.kv_cache_utils:_annotate_eagle_groups",
            rename={"use_deepseek_v4_fallback": "use_trailing_layer_fallback"},
        )
    ],
)
