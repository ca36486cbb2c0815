"""The list of MoE layers in call order was renamed. The plugin clears it, so that a draft's go by name."""

from ascend_compat import Has, Renamed, Shim

CONTEXT = "vllm.forward_context:ForwardContext"

SHIM = Shim(
    since="0.15.1",
    until="0.16.0",
    plugins_from="0.15.0rc1",
    adapted_in="0.16.0rc1",
    upstream_pr=33184,
    when=[Has(f"{CONTEXT}.all_moe_layers"), Has("vllm.attention.layer")],
    actions=[Renamed(f"{CONTEXT}.remaining_moe_layers", to="all_moe_layers")],
)
