"""A Qwen3 MoE on an Atlas 300I, for which the plugin has expert layers of its own."""

from ascend_compat.declare.feature import Feature
from ascend_compat.resolve.chips import in_process

FEATURE = Feature(
    flag="a mixture-of-experts model on an Atlas 310P card",
    in_use=lambda config: in_process() == "310P" and config.model_config.get_num_experts(),
    chips=["310P"],
    model="qwen3-moe",
    engine={"enforce_eager": True},
    evidence=[r"vllm_ascend\._310p\.fused_moe.*:token_dispatch"],
    rounding="float16",
)
