"""A Qwen3, whose queries and keys are normalised."""

from ascend_compat.declare.feature import Feature

FEATURE = Feature(
    flag="a Qwen3 model",
    in_model=lambda model: model.hf_text_config.model_type == "qwen3",
    model="qwen3",
    pack="adapter",
)
