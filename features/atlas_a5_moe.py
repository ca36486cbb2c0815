"""A Qwen3 MoE on an Atlas A5, for which the plugin's expert layers have branches."""

from ascend_compat.declare.feature import Feature
from ascend_compat.resolve.chips import in_process

FEATURE = Feature(
    flag="a mixture-of-experts model on an Atlas A5 card",
    in_use=lambda config: in_process() == "A5" and config.model_config.get_num_experts(),
    chips=["A5"],
    model="qwen3-moe",
    engine={"enforce_eager": True},
    evidence=[r"vllm_ascend\..*moe.*:fused_experts$"],
    rounding="router",
)
