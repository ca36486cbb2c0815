"""The plugin's branch for vLLM main expects `max_in_flight_tokens`, which came after 0.25."""

from ascend_compat import Gate, Has, Lacks, Shim

SHIM = Shim(
    since="0.25.0",
    until="0.26.0",
    plugins_from="0.24.0rc1",
    adapted_in="0.25.1rc1",
    upstream_pr=47728,
    when=[
        Has("vllm.model_executor.models.qwen3_dspark"),
        Lacks("vllm.v1.core.kv_cache_coordinator", "max_in_flight_tokens"),
    ],
    actions=[
        Gate("0.24.0", within="vllm_ascend.core.single_type_kv_cache_manager"),
        Gate("0.24.0", within="vllm_ascend.patch.platform.patch_kv_cache_coordinator"),
    ],
)
