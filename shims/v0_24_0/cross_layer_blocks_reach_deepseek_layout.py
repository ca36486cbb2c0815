"""vLLM now packs the cache of a hybrid model on request, and the plugin's packing serves only DeepSeek V4."""

from ascend_compat import Has, Option, Shim, Together

CROSS_LAYERS = "kv_transfer_config.kv_connector_extra_config.enable_cross_layers_blocks"

SHIM = Shim(
    since="0.24.0",
    until="0.29.0",
    plugins_from="0.23.0rc1",
    adapted_in="0.29.0rc1",
    when=[
        Has("vllm.v1.core.kv_cache_utils", "enable_cross_layers_blocks"),
        Has("vllm_ascend.patch.platform.patch_kv_cache_utils", "._get_kv_cache_config_packed ="),
    ],
    broken=[Together("hybrid", Option(CROSS_LAYERS, True, "True", "true"))],
)
