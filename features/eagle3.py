"""An EAGLE-3 drafter, which reads the hidden states of several of the model's layers."""

from ascend_compat.declare.feature import Feature
from ascend_compat.declare.trial import Trial

FEATURE = Feature(
    flag="--speculative-config with the method eagle3",
    in_use=lambda config: config.speculative_config and config.speculative_config.method == "eagle3",
    code=r"eagle3",
    engine={
        "speculative_config": {"method": "eagle3", "model": "{models}/eagle3", "num_speculative_tokens": 2}
    },
    run=Trial.greedy_with_drafts,
    evidence=[r"vllm_ascend\..*spec_decode\..*:_?propose"],
)
