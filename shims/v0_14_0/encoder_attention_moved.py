"""MMEncoderAttention moved to the model executor."""

from ascend_compat import Has, Moved, Shim

NEW = "vllm.model_executor.layers.attention.mm_encoder_attention"

SHIM = Shim(
    since="0.14.0",
    adapted_in="0.14.0rc1",
    upstream_pr=31916,
    when=[Has(NEW)],
    actions=[Moved("vllm.attention.layers.mm_encoder_attention", to=NEW)],
)
