"""Step 3.5 dropped its own float32 router layer for the shared GateLinear, which is float32 on Ascend."""

from ascend_compat import Has, Moved, Shim

SHIM = Shim(
    since="0.31.0",
    plugins_from="0.28.0rc1",
    adapted_in="0.35.0rc1",
    when=[Has("vllm.model_executor.models.step3p5", "GateLinear(")],
    actions=[
        Moved(
            "vllm.model_executor.models.step3p5:FP32ReplicatedLinear",
            to="vllm.model_executor.layers.fused_moe.router.gate_linear:GateLinear",
        )
    ],
)
