"""make_expert_params_mapping takes the model, to see whether LoRA has wrapped its experts."""

from types import SimpleNamespace

from ascend_compat import Adapt, Has, Shim

METHOD = "vllm.model_executor.layers.fused_moe.layer:FusedMoE.make_expert_params_mapping"
UNWRAPPED = SimpleNamespace(named_parameters=tuple)  # gives the names that the method gave before

SHIM = Shim(
    since="0.14.0",
    until="0.24.0",
    adapted_in="0.14.0rc1",
    upstream_pr=31104,
    when=[Has(METHOD, "model: torch.nn.Module")],
    actions=[Adapt(METHOD, default={"model": UNWRAPPED})],
)
