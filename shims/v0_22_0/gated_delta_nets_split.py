"""The gated delta net became a base class with one subclass for each family of models.

The plugin registers its layer under the old name, so Qwen would get vLLM's own, which cannot run on the card.
"""

from ascend_compat import Has, Lacks, Moved, Refuse, Shim

GDN = "vllm.model_executor.layers.mamba.gdn"

SHIM = Shim(
    since="0.22.0",
    plugins_from="0.20.2rc1.dev0",
    adapted_in="0.20.2rc1",
    when=[Has(f"{GDN}.base"), Lacks("vllm_ascend.ops.gdn", "mamba.gdn.")],
    actions=[
        Moved("vllm.model_executor.layers.mamba.gdn_linear_attn", to=f"{GDN}.base"),
        Refuse(f"{GDN}.qwen_gdn_linear_attn:QwenGatedDeltaNetAttention.__init__", "Qwen3-Next and Qwen3.5"),
    ],
    covers=["vllm_ascend.ops.gdn"],
    broken=["hybrid"],
)
