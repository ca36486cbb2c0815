"""Specs lost `compress_ratio` and `indexes_kv_by_block_stride`. Only DeepSeek V4 compresses its cache."""

from ascend_compat import Has, Model, Refuse, Shim, Supply

SPECS = "vllm.v1.kv_cache_interface"

SHIM = Shim(
    since="0.29.0",
    plugins_from="0.26.0rc1",
    adapted_in="0.28.0rc1",
    when=[Has(f"{SPECS}:AttentionSpec.tokens_per_state")],
    actions=[
        Supply(f"{SPECS}:AttentionSpec.indexes_kv_by_block_stride", False, as_field=True),
        Supply(f"{SPECS}:MLAAttentionSpec.compress_ratio", 1, as_field=True),
        Refuse(
            f"{SPECS}:MLAAttentionSpec.__post_init__",
            "A compressed KV cache (DeepSeek V4)",
            only_if=lambda spec: spec.compress_ratio != 1,
        ),
    ],
    broken=[Model("DeepSeek V4", "DeepseekV4")],
)
