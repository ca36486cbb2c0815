"""A MoE layer is now a runner, which has no `use_ep`.

The plugin reads it with a default to refuse LoRA with expert parallelism. It would start, and then crash.
"""

from ascend_compat import Has, Renamed, Shim

SHIM = Shim(
    since="0.24.0",
    plugins_from="0.23.0rc1",
    adapted_in="0.25.1rc1",
    upstream_pr=41184,
    when=[
        Has("vllm.model_executor.layers.fused_moe.routed_experts:RoutedExperts"),
        Has("vllm_ascend.lora.fused_moe", 'getattr(base_layer, "use_ep"'),
    ],
    actions=[Renamed("vllm_ascend.ops.fused_moe.fused_moe:AscendMoERunner.use_ep", to="moe_config.use_ep")],
)
