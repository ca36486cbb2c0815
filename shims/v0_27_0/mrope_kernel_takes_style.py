"""The M-RoPE kernel must be told how dimensions are paired. It used to know the NeoX way only."""

from ascend_compat import Adapt, Has, Shim

KERNEL = "vllm.model_executor.layers.rotary_embedding.mrope:triton_mrope"

SHIM = Shim(
    since="0.27.0",
    plugins_from="0.24.0rc1",
    adapted_in="0.27.1rc1",
    when=[Has(KERNEL, "is_neox_style")],
    actions=[Adapt(KERNEL, default={"is_neox_style": True})],
)
