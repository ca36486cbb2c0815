"""A cache coordinator is told how far a drafter reads ahead in a prompt. Up to one token changes nothing."""

from ascend_compat import Adapt, Has, Shim, Supply

PATCH = "vllm_ascend.patch.platform.patch_kv_cache_coordinator"

SHIM = Shim(
    since="0.28.0",
    until="0.35.0",
    plugins_from="0.24.0rc1",
    adapted_in="0.27.1rc1",
    when=[Has("vllm.v1.core.kv_cache_coordinator:get_kv_cache_coordinator", "num_prefill_lookahead")],
    actions=[
        Adapt(
            f"{PATCH}:get_kv_cache_coordinator",
            drop={"num_prefill_lookahead": lambda tokens: tokens <= 1},
            feature="Multi-module MTP",
            once_imported=PATCH,
        ),
        Supply(f"{PATCH}:AscendHybridKVCacheCoordinator.num_reprefillable_tokens", 0),
    ],
    broken=["multi-module-mtp"],
)
