"""A DeepSeek-V3 in eager mode: mixture of experts, and latent attention."""

from ascend_compat.declare.feature import Feature

FEATURE = Feature(
    flag="a mixture-of-experts model",
    in_model=lambda model: model.get_num_experts() or model.use_mla,
    code=r"moe|mla",
    model="moe",
    engine={"enforce_eager": True},
    # vLLM's own MoE code can give the right tokens on one rank, with none of the plugin's communication.
    evidence=[r"vllm_ascend\..*moe.*:.*forward_impl$", r"vllm_ascend\..*moe.*:fused_experts$"],
    rounding="router",
    against_native=False,
)
