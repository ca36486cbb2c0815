"""The MoE runner reduces routed output ahead of a transform, and tells its later steps whether it has.

The plugin's runner works that out for itself, and already reduces ahead of a transform. vLLM then sees the
output as reduced, and does not reduce it again.
"""

from ascend_compat import Adapt, Has, Shim

RUNNER = "vllm_ascend.ops.fused_moe.fused_moe:AscendMoERunner"
STEPS = {
    "_maybe_reduce_shared_expert_output": ["shared_output", "fused_output_is_reduced"],
    "_maybe_reduce_final_output": ["states", "trunc_size", "output_is_reduced"],
}

SHIM = Shim(
    since="0.27.0",
    plugins_from="0.26.0rc1",
    adapted_in="0.27.1rc1",
    upstream_pr=50089,
    when=[
        Has(
            "vllm.model_executor.layers.fused_moe.runner.moe_runner:MoERunner",
            "fused_output_is_reduced: bool",
        )
    ],
    actions=[
        Adapt(f"{RUNNER}.{step}", order=order, drop={order[-1]: lambda reduced: True})
        for step, order in STEPS.items()
    ],
)
