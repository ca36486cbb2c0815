"""MultiHeadLatentAttention became MultiHeadLatentAttentionWrapper."""

from ascend_compat import Has, Model, Moved, Shim

_MLA = "vllm.model_executor.layers.mla"

# The plugin registers its own layer under the old name, so vLLM's models do not get it.

SHIM = Shim(
    since="0.11.1",
    plugins_from="0.11.0rc0",
    adapted_in="0.12.0rc1",
    upstream_pr=25103,
    when=[Has("vllm.model_executor.layers.mla:MultiHeadLatentAttentionWrapper")],
    actions=[Moved(f"{_MLA}:MultiHeadLatentAttention", to=f"{_MLA}:MultiHeadLatentAttentionWrapper")],
    broken=[Model("DeepSeek, Kimi and LongCat", "DeepseekV[23]|Kimi|Longcat")],
)
