"""Models that limit their attention scores with a hyperbolic tangent."""

from ascend_compat.declare.feature import Feature

FEATURE = Feature(
    flag="a model with attn_logit_softcapping in its config, such as Gemma 2",
    in_model=lambda model: getattr(model.hf_text_config, "attn_logit_softcapping", None),
    beyond="the plugin's default attention does not apply the cap",
)
