"""The indexed attention of DeepSeek V3.2 and V4, and of GLM-5."""

from ascend_compat.declare.feature import Feature

FEATURE = Feature(
    flag="a model with sparse attention",
    in_model=lambda model: hasattr(model.hf_text_config, "index_topk"),
    code=r"sfa|dsa|models/deepseek_v4|hisparse|indexer",
    beyond="the stand-in has no indexer or sparse-attention operators",
)
