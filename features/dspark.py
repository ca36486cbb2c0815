"""A Qwen3 with a DSpark drafter, which drafts in one pass and corrects each draft by the one before."""

from ascend_compat.declare.feature import Feature
from ascend_compat.declare.trial import Trial

FEATURE = Feature(
    flag="--speculative-config with the method dspark",
    in_use=lambda config: config.speculative_config and config.speculative_config.method == "dspark",
    code=r"dspark",
    model="qwen3",
    engine={
        "speculative_config": {"method": "dspark", "model": "{models}/dspark", "num_speculative_tokens": 4},
        # The plugin scales its warm-up down with the free memory, and one request must still fit in it.
        "max_num_batched_tokens": 160,
    },
    run=Trial.greedy_with_drafts,
    evidence=[r"vllm_ascend\..*spec_decode\.dspark"],
)
