"""`remove_skipped_blocks` is told the prompt's length. The plugin's patch of the base method takes none."""

from ascend_compat import Adapt, Has, Lacks, Shim

METHOD = "vllm.v1.core.single_type_kv_cache_manager:SingleTypeKVCacheManager.remove_skipped_blocks"
PATCH = "vllm_ascend.patch.platform.patch_async_swa_kv_lifetime"

SHIM = Shim(
    since="0.25.0",
    until="0.26.0",
    plugins_from="0.23.0",
    adapted_in="0.24.0rc1",
    when=[Has(METHOD, "del num_prompt_tokens"), Lacks("vllm.v1.request", "num_in_flight_tokens"), Has(PATCH)],
    actions=[
        Adapt(
            METHOD,
            once_imported=PATCH,
            order=["request_id", "total_computed_tokens", "num_prompt_tokens"],
            drop={"num_prompt_tokens": lambda length: True},  # only subclasses use it
        )
    ],
)
