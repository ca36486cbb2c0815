"""Bailing's linear attention renamed `layer_id` to `layer_idx`."""

from ascend_compat import Has, Renamed, Shim

LAYER = "vllm.model_executor.layers.mamba.linear.bailing_linear_attn:BailingMoELinearAttention"

SHIM = Shim(
    since="0.23.0",
    plugins_from="0.21.0rc1",
    adapted_in="0.23.0rc1",
    upstream_pr=43556,
    when=[Has(LAYER, "self.layer_idx")],
    actions=[Renamed(f"{LAYER}.layer_id", to="layer_idx")],
)
