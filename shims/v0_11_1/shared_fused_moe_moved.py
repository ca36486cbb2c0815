"""SharedFusedMoE moved into the fused_moe package."""

from ascend_compat import Has, Moved, Shim

SHIM = Shim(
    since="0.11.1",
    until="0.20.0",
    adapted_in="0.12.0rc1",
    upstream_pr=26145,
    when=[Has("vllm.model_executor.layers.fused_moe.shared_fused_moe")],
    actions=[
        Moved(
            "vllm.model_executor.layers.shared_fused_moe",
            to="vllm.model_executor.layers.fused_moe.shared_fused_moe",
        )
    ],
)
