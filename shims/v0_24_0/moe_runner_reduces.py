"""A model's `experts` is now the runner, which has no maybe_all_reduce_tensor_model_parallel."""

from typing import Any

from ascend_compat import Has, Shim, Supply

RUNNER = "vllm.model_executor.layers.fused_moe.runner.moe_runner:MoERunner"


def already_reduced(self: Any, final_hidden_states: Any) -> Any:
    """The runner's `forward` ends with the reduction. Another would multiply by the number of ranks."""
    return final_hidden_states


SHIM = Shim(
    since="0.24.0",
    adapted_in="0.25.1rc1",
    upstream_pr=41184,
    when=[Has(RUNNER, "self.routed_experts = "), Has(f"{RUNNER}.forward", "_maybe_reduce_final_output(")],
    actions=[Supply(f"{RUNNER}.maybe_all_reduce_tensor_model_parallel", already_reduced)],
    covers=["vllm.model_executor.layers.fused_moe.layer.FusedMoE.maybe_all_reduce_tensor_model_parallel"],
)
