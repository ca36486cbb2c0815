"""A Qwen3-Next: a recurrent layer beside one of attention."""

from ascend_compat.declare.feature import Feature

FEATURE = Feature(
    flag="a hybrid or Mamba model",
    in_model=lambda model: model.is_hybrid or model.is_attention_free,
    code=r"mamba|gdn|/fla/|kda|qwen3_next|qwen3_5",
    model="hybrid",
    engine={"enable_prefix_caching": False},
    evidence=[r"vllm_ascend\..*(gdn|qwen3_next).*:_forward_core"],
    rounding="bfloat16",
)
