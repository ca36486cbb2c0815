"""An EAGLE-3 drafter, which reads the hidden states of several of the model's layers."""

from ascend_compat.declare.feature import Feature

FEATURE = Feature(
    flag="--speculative-config with the method eagle3",
    in_use=lambda config: config.speculative_config and config.speculative_config.method == "eagle3",
    code=r"eagle3",
    beyond="no proof has been written for it",
)
