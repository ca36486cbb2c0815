"""determine_expert_map also returns a mask, which is None unless the caller asks for it."""

from ascend_compat import Adapt, Has, Shim

SHIM = Shim(
    since="0.11.1",
    until="0.22.0",
    plugins_from="0.11.0rc0",
    adapted_in="0.12.0rc1",
    upstream_pr=24097,
    when=[Has("vllm.model_executor.layers.fused_moe.layer:determine_expert_map", "expert_mask")],
    actions=[
        Adapt(f"vllm_ascend.{module}:determine_expert_map", result=lambda result: result[:2])
        for module in ("ops.common_fused_moe", "torchair.ops.torchair_fused_moe")
    ],
)
