"""An MLA spec can no longer store its blocks at another size than its own, which None stood for.

The plugin's DeepSeek V4.1 sets another size, and also extends Engram layers that were rewritten.
"""

from ascend_compat import Has, Lacks, Model, Refuse, Shim, Supply

SHIM = Shim(
    since="0.32.0",
    plugins_from="0.29.0rc1",
    adapted_in="0.35.0rc1",
    when=[
        Has("vllm.v1.kv_cache_interface:KVCacheSpec.block_stride_alignment"),
        Lacks("vllm.v1.kv_cache_interface:MLAAttentionSpec", "storage_block_size"),
    ],
    actions=[
        Supply("vllm.v1.kv_cache_interface:MLAAttentionSpec.storage_block_size", None),
        Refuse(
            "vllm.config.model:ModelConfig.registry",
            "DeepSeek V4.1",
            only_if=lambda config: any(name.startswith("DeepseekV41") for name in config.architectures),
        ),
    ],
    covers=["vllm_ascend.models.deepseek_v41"],
    broken=[Model("DeepSeek V4.1", "DeepseekV41")],
)
