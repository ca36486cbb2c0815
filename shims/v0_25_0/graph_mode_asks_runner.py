"""resolve_cudagraph_mode_and_sizes gained `use_v2_model_runner` in the middle of its parameters."""

from ascend_compat import Adapt, Has, Shim

RESOLVE = "vllm.config.compilation:CompilationConfig.resolve_cudagraph_mode_and_sizes"

SHIM = Shim(
    since="0.25.0",
    until="0.34.0",
    plugins_from="0.23.0rc1",
    adapted_in="0.24.0rc1",
    upstream_pr=45953,
    when=[Has(RESOLVE, "use_v2_model_runner")],
    actions=[
        Adapt(  # vLLM itself passes only the first three by position
            RESOLVE,
            order=[
                "min_cg_support",
                "min_cg_attn_backend",
                "uniform_decode_query_len",
                "tensor_parallel_size",
                "kv_cache_config",
                "max_num_reqs",
            ],
        )
    ],
)
