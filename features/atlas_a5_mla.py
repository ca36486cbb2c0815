"""Latent attention on an Atlas A5, where the plugin prepares each decode step with one fused operator."""

from ascend_compat.declare.feature import Feature
from ascend_compat.resolve.chips import in_process

FEATURE = Feature(
    flag="a model with latent attention (MLA) on an Atlas A5 card",
    in_use=lambda config: in_process() == "A5" and config.model_config.use_mla,
    beyond="only a rehearsed command has CANN's cann_ops_transformer package, which holds mla_prolog",
)
