"""The function that builds a MoE layer, still called FusedMoE after the class it replaced, was renamed."""

from ascend_compat import Has, Moved, Shim

PACKAGE = "vllm.model_executor.layers.fused_moe"

SHIM = Shim(
    since="0.27.0",
    plugins_from="0.24.0rc1",
    adapted_in="0.27.1rc1",
    upstream_pr=44941,
    when=[Has(f"{PACKAGE}.layer:FusedMoEFactory")],
    actions=[
        Moved(f"{module}:FusedMoE", to=f"{module}:FusedMoEFactory")
        for module in (PACKAGE, f"{PACKAGE}.layer")
    ],
)
