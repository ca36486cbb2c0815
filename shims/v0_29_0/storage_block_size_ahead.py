"""The plugin expects MLA specs to name a storage block size, which comes a release later."""

from ascend_compat import Has, Lacks, Shim, Supply

SPEC = "vllm.v1.kv_cache_interface:MLAAttentionSpec"

SHIM = Shim(
    since="0.29.0",
    until="0.30.0",
    plugins_from="0.28.0rc1",
    adapted_in="0.29.0rc1",
    when=[
        Has("vllm.v1.attention.ops.pcp"),
        Lacks(SPEC, "storage_block_size"),
        Has("vllm.config.model:ModelConfig.uses_xdrope_dim"),
    ],
    actions=[Supply(f"{SPEC}.storage_block_size", None)],
)
