"""Experts that work on a smaller projection of the hidden state, as in Nemotron 3 Super."""

from ascend_compat.declare.feature import Feature

FEATURE = Feature(
    flag="a mixture of experts with moe_latent_size in its config",
    in_model=lambda model: getattr(model.hf_text_config, "moe_latent_size", None),
    beyond="only Nemotron-H has the setting, and vLLM refuses its ungated experts on an NPU",
)
