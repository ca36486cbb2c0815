"""The hashes' lookahead is settled with the config. The plugin's coordinator knows only plain hashes."""

from ascend_compat import Adapt, Has, Renamed, Shim

PATCH = "vllm_ascend.patch.platform.patch_kv_cache_coordinator"
RESOLVE = "vllm.config.vllm:VllmConfig._resolve_num_hash_lookahead_tokens"

SHIM = Shim(
    since="0.34.0",
    plugins_from="0.30.0rc1",
    adapted_in="0.35.0rc1",
    when=[Has(RESOLVE)],
    actions=[
        Adapt(RESOLVE, result=lambda tokens: 0),
        Adapt(
            f"{PATCH}:get_kv_cache_coordinator", drop={"num_hash_lookahead_tokens": 0}, once_imported=PATCH
        ),
        Renamed(f"{PATCH}:AscendHybridKVCacheCoordinator.drop_eagle_group_ids", to="eagle_group_ids"),
    ],
)
