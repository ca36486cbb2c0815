"""The module of linear attention was split between MiniMax's norm and the shared steps."""

from ascend_compat import Has, Lacks, Moved, Shim

LAYERS = "vllm.model_executor.layers"

SHIM = Shim(
    since="0.23.0",
    plugins_from="0.21.0rc1.dev0",
    adapted_in="0.21.0rc1",
    when=[
        Has(f"{LAYERS}.minimax_rms_norm"),
        Lacks(f"{LAYERS}.mamba.linear_attn"),
        Lacks("vllm_ascend.patch.worker.patch_minimax_m2", "minimax_rms_norm"),
    ],
    actions=[
        Moved(
            f"{LAYERS}.mamba.linear_attn",
            to=[f"{LAYERS}.minimax_rms_norm.rms_norm_tp", f"{LAYERS}.mamba.linear.minimax_linear_attn"],
        )
    ],
)
