"""MiniMax's norm left the module of linear attention, which then stopped importing CustomOp."""

from ascend_compat import Has, Model, Moved, Shim

SHIM = Shim(
    since="0.23.0",
    plugins_from="0.20.2rc1.dev0",
    adapted_in="0.20.2rc1",
    when=[
        Has("vllm.model_executor.layers.minimax_rms_norm"),
        Has("vllm_ascend.patch.worker.patch_minimax_m2_linear_attn", "    CustomOp,"),
    ],
    actions=[
        Moved("vllm.model_executor.layers.mamba.linear_attn:CustomOp", to="vllm.model_executor.custom_op")
    ],
    broken=[Model("MiniMax-M2", "MiniMaxM2")],
)
