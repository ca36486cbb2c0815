"""With EAGLE, a block's hash can cover the tokens after it. The plugin's coordinator knows only plain hashes.

vLLM keeps those for KV connectors, and is told to use them here too.
"""

from ascend_compat import Adapt, Has, Renamed, Shim

PATCH = "vllm_ascend.patch.platform.patch_kv_cache_coordinator"
LOOKAHEAD = "vllm.config.vllm:VllmConfig.num_hash_lookahead_tokens"

SHIM = Shim(
    since="0.33.0",
    until="0.34.0",
    plugins_from="0.30.0rc1",
    adapted_in="0.35.0rc1",
    when=[Has(LOOKAHEAD, "return")],
    actions=[
        Adapt(LOOKAHEAD, result=lambda tokens: 0),
        Adapt(
            f"{PATCH}:get_kv_cache_coordinator", drop={"num_hash_lookahead_tokens": 0}, once_imported=PATCH
        ),
        Renamed(f"{PATCH}:AscendHybridKVCacheCoordinator.drop_eagle_group_ids", to="eagle_group_ids"),
    ],
)
