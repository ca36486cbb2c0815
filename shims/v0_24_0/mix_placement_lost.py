"""The plugin's MoE layer for this vLLM sends no tokens to shared experts placed among the routed ones."""

from ascend_compat import Has, Lacks, Option, Shim

SHIM = Shim(
    since="0.24.0",
    plugins_from="0.23.0rc1",
    adapted_in="0.27.1rc1",
    upstream_pr=41184,
    when=[
        Has("vllm.model_executor.layers.fused_moe.routed_experts:RoutedExperts"),
        Lacks("vllm_ascend.ops.fused_moe.routed_experts", "self.mix_placement"),
    ],
    broken=[Option("additional_config.mix_placement", True)],
)
