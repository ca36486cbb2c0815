"""The MoE runner reduces routed output ahead of a transform, and tells its later steps whether it has.

The plugin's runner works that out for itself. From 0.26.0rc1 it reduces ahead of a transform too, so vLLM
sees the output as reduced. An earlier one would reduce it a second time.
"""

from typing import Any

from ascend_compat import Adapt, Has, Refuse, Shim

RUNNER = "vllm_ascend.ops.fused_moe.fused_moe:AscendMoERunner"
STEPS = {
    "_maybe_reduce_shared_expert_output": ["shared_output", "fused_output_is_reduced"],
    "_maybe_reduce_final_output": ["states", "trunc_size", "output_is_reduced"],
}


def reduces_early(runner: Any, output: Any, fused_output_is_reduced: bool) -> bool:
    if runner.routed_output_transform is None or fused_output_is_reduced:
        return False
    config = runner.moe_config
    return not config.is_sequence_parallel and max(config.tp_size, config.ep_size) > 1


SHIM = Shim(
    since="0.27.0",
    plugins_from="0.24.0rc1",
    adapted_in="0.27.1rc1",
    upstream_pr=50089,
    when=[
        Has(
            "vllm.model_executor.layers.fused_moe.runner.moe_runner:MoERunner",
            "fused_output_is_reduced: bool",
        )
    ],
    actions=[
        *(
            Adapt(f"{RUNNER}.{step}", order=order, drop={order[-1]: lambda reduced: True})
            for step, order in STEPS.items()
        ),
        Refuse(
            f"{RUNNER}._maybe_reduce_routed_output_before_transform",
            "A latent MoE model on several cards",
            only_if=reduces_early,
        ),
    ],
)
