"""A DeepSeek-V3 drafts with its own extra layer."""

from ascend_compat.declare.feature import Feature
from ascend_compat.declare.trial import Trial

FEATURE = Feature(
    flag="--speculative-config with the method mtp",
    in_use=lambda config: config.speculative_config and "mtp" in config.speculative_config.method,
    code=r"mtp",
    model="mtp",
    engine={"speculative_config": {"method": "mtp", "num_speculative_tokens": 1}},
    run=Trial.greedy_with_drafts,
    rounding="router",
)
