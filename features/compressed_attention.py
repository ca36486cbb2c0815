"""The sparse attention of DeepSeek V4, which reads compressed keys and a window of recent ones."""

from ascend_compat.declare.feature import Feature

FEATURE = Feature(
    flag="a model with compress_ratios in its config, such as DeepSeek V4",
    in_model=lambda model: getattr(model.hf_text_config, "compress_ratios", None),
    code=r"dsa|models/deepseek_v4",
    beyond="no proof has been written for it",
)
