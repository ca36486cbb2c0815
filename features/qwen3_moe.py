"""A Qwen3 with a mixture of experts."""

from ascend_compat.declare.feature import Feature

FEATURE = Feature(
    flag="a Qwen3 MoE model",
    in_model=lambda model: model.hf_text_config.model_type == "qwen3_moe",
    model="qwen3-moe",
    pack="experts",
    evidence=[r"vllm_ascend\..*moe.*:fused_experts$"],
    rounding="router",
)
