"""A Qwen3 with a DFlash drafter, which drafts three tokens in one pass."""

from ascend_compat.declare.feature import Feature
from ascend_compat.declare.trial import Trial

FEATURE = Feature(
    flag="--speculative-config with the method dflash",
    in_use=lambda config: config.speculative_config and config.speculative_config.method == "dflash",
    code=r"dflash(?!2)",
    model="qwen3",
    engine={
        "speculative_config": {"method": "dflash", "model": "{models}/dflash", "num_speculative_tokens": 3}
    },
    run=Trial.greedy_with_drafts,
    evidence=[r"vllm_ascend\..*spec_decode\.dflash"],
)
