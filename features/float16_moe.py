"""A DeepSeek-V3 in float16, whose layers then scale their results to avoid an overflow."""

from ascend_compat.declare.feature import Feature, is_float16

FEATURE = Feature(
    flag="a mixture-of-experts model in float16",
    in_model=lambda model: is_float16(model) and model.get_num_experts(),
    model="moe",
    # No prompt is split, since the plugin's MLA then gives a query in bfloat16 to keys in float16.
    engine={"enforce_eager": True, "enable_prefix_caching": False, "max_num_batched_tokens": 512},
    evidence=[r"vllm_ascend\..*moe.*:fused_experts$"],
    rounding="float16",
)
