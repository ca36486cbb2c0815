"""CPU offloading can ask a cache coordinator for hits on whole blocks only. The plugin's cannot be asked."""

from ascend_compat import Adapt, Has, Shim

COORDINATOR = "vllm.v1.core.kv_cache_coordinator:get_kv_cache_coordinator"
PATCH = "vllm_ascend.patch.platform.patch_kv_cache_coordinator"

SHIM = Shim(
    since="0.30.0",
    plugins_from="0.27.1rc1",
    adapted_in="0.30.0rc1",
    when=[Has(COORDINATOR, "allow_partial_hash_hits")],
    actions=[
        Adapt(
            f"{PATCH}:get_kv_cache_coordinator",
            drop={"allow_partial_hash_hits": True},
            feature="CPU offloading of whole blocks only",
            once_imported=PATCH,
        )
    ],
)
