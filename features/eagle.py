"""A Llama with an EAGLE drafter, two tokens ahead."""

from ascend_compat.declare.feature import Feature
from ascend_compat.declare.trial import Trial

FEATURE = Feature(
    flag="--speculative-config with the method eagle or eagle3",
    in_use=lambda config: config.speculative_config and "eagle" in config.speculative_config.method,
    code=r"eagle|llm_base_proposer",
    engine={
        "speculative_config": {"method": "eagle", "model": "{models}/eagle", "num_speculative_tokens": 2}
    },
    run=Trial.greedy_with_drafts,
)
