"""The scaling factor no longer decides the kind of routing, which only selects kernels of other platforms."""

from ascend_compat import Adapt, Has, Lacks, Shim

SHIM = Shim(
    since="0.31.0",
    plugins_from="0.28.0rc1",
    adapted_in="0.35.0rc1",
    when=[
        Has("vllm.model_executor.layers.fused_moe.config:FusedMoEConfig.has_hash_routing"),
        Lacks("vllm.model_executor.layers.fused_moe.config:get_routing_method_type", "routed_scaling_factor"),
    ],
    actions=[
        Adapt(
            "vllm.model_executor.layers.fused_moe.config:get_routing_method_type",
            drop={"routed_scaling_factor": lambda factor: True},
        )
    ],
)
