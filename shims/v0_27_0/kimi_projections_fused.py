"""Kimi's linear attention fused its projections and convolutions, which the plugin runs one by one."""

from ascend_compat import Has, Model, Refuse, Shim

SHIM = Shim(
    since="0.27.0",
    plugins_from="0.26.0rc1",
    adapted_in="0.27.1rc1",
    when=[Has("vllm.model_executor.layers.mamba.gdn.kimi_gdn_linear_attn", "self.conv1d")],
    actions=[
        Refuse(
            "vllm_ascend.ops.kimi_kda:AscendKimiGatedDeltaNetAttention.__init__", "Kimi's linear attention"
        )
    ],
    covers=["vllm.model_executor.layers.mamba.gdn.kimi_gdn_linear_attn.KimiGatedDeltaNetAttention"],
    broken=[Model("Kimi Linear and Kimi K3", "KimiLinear|KimiK3")],
)
