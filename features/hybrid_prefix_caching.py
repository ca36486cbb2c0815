"""The states of a model's recurrent layers are kept in the prefix cache."""

from ascend_compat.declare.feature import Feature

FEATURE = Feature(
    flag="a hybrid or Mamba model with --enable-prefix-caching",
    in_use=lambda config: (
        (config.model_config.is_hybrid or config.model_config.is_attention_free)
        and config.cache_config.enable_prefix_caching
    ),
    beyond="no proof has been written for it",
)
