"""The table from a cache spec to its manager became a registry.

That is filled later from the module's names, which the plugin patches too.
"""

from ascend_compat import Has, Lacks, Model, Shim, Supply

SHIM = Shim(
    since="0.23.0",
    plugins_from="0.21.0rc1.dev0",
    adapted_in="0.21.0rc1",
    when=[
        Has("vllm.v1.kv_cache_spec_registry"),
        Lacks("vllm_ascend.patch.platform.patch_mamba_manager", "vllm_version_is"),
        Has("vllm_ascend.patch.platform.patch_mamba_manager", "spec_manager_map"),
    ],
    actions=[Supply("vllm.v1.core.single_type_kv_cache_manager:spec_manager_map", build=dict)],
    until="0.35.0",
    broken=[Model("DeepSeek V4", "DeepseekV4")],
)
