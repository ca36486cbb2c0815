"""Experts shared out between two ranks."""

from ascend_compat.declare.feature import Feature

FEATURE = Feature(
    flag="--enable-expert-parallel",
    in_use=lambda config: config.parallel_config.enable_expert_parallel,
    model="qwen3-moe",
    engine={"tensor_parallel_size": 2, "enable_expert_parallel": True},
    pack="experts",
    evidence=[r"vllm_ascend\..*moe.*:fused_experts$"],
    rounding="router",
)
