"""The plugin's MoE layer for this vLLM sends no tokens to shared experts placed among the routed ones."""

from ascend_compat import Has, Option, Shim

SHIM = Shim(
    since="0.24.0",
    plugins_from="0.23.0rc1",
    adapted_in="0.24.0rc1",
    upstream_pr=41184,
    when=[Has("vllm.model_executor.layers.fused_moe.routed_experts:RoutedExperts")],
    broken=[Option("additional_config.mix_placement", True)],
)
