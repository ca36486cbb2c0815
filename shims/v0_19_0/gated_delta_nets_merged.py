"""The linear attention of Qwen3-Next and Qwen3.5 became one layer. The plugin patches both old classes.

Its patches fit neither the new layer's projections nor its cache, and vLLM's own code needs GPU kernels.
"""

from ascend_compat import Has, Model, Refuse, Shim

LAYER = "vllm.model_executor.layers.mamba.gdn_linear_attn:GatedDeltaNetAttention"
FEATURE = "Qwen3-Next and Qwen3.5"

SHIM = Shim(
    since="0.19.0",
    until="0.22.0",
    adapted_in="0.19.1rc1",
    upstream_pr=37975,
    when=[Has(LAYER)],
    actions=[
        Refuse("vllm.model_executor.models.qwen3_next:Qwen3NextGatedDeltaNet", FEATURE),
        Refuse("vllm.model_executor.models.qwen3_5:Qwen3_5GatedDeltaNet", FEATURE),
        Refuse(f"{LAYER}.__init__", FEATURE),
    ],
    broken=[Model("Qwen3-Next and Qwen3.5", "Qwen3Next|Qwen3_5")],
)
