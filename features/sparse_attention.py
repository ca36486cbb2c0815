"""A GLM-5: attention to the tokens that an indexer chooses, as DeepSeek V3.2 has too."""

from ascend_compat.declare.feature import Feature

FEATURE = Feature(
    flag="a model with sparse attention",
    in_model=lambda model: hasattr(model.hf_text_config, "index_topk"),
    code=r"sfa|hisparse|indexer",
    model="sparse",
    evidence=[r"vllm_ascend\..*sfa_v1:forward", r"vllm_ascend\..*:indexer_select_post_process"],
    rounding="bfloat16",
)
