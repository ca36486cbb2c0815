"""One gate of the plugin's hybrid cache coordinator expects `drop_eagle_block` a release too early."""

from ascend_compat import Has, Lacks, Shim, Wrap

PATCH = "vllm_ascend.patch.platform.patch_kv_cache_coordinator"

SHIM = Shim(
    since="0.22.0",
    until="0.23.0",
    plugins_from="0.22.1rc1",
    adapted_in="0.23.0rc1",
    upstream_pr=44082,
    when=[
        Has("vllm.model_executor.layers.fused_moe.layer:FusedMoE.__init__", "ExpertMapManager"),
        Lacks("vllm.v1.core.single_type_kv_cache_manager", "drop_eagle_block"),
        Has(PATCH, 'vllm_version_is("0.21.0")'),
    ],
    # Not a Gate: the other gates of that module are right.
    actions=[
        Wrap(
            f"{PATCH}:AscendHybridKVCacheCoordinator.find_longest_cache_hit_per_group",
            swapping={f"{PATCH}:vllm_version_is": lambda release: release == "0.21.0"},
        )
    ],
    covers=[
        "vllm.v1.core.single_type_kv_cache_manager.SingleTypeKVCacheManager.find_longest_cache_hit.drop_eagle_block"
    ],
)
