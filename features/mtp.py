"""A DeepSeek-V3 drafts with its own extra layer."""

from __future__ import annotations

from ascend_compat.declare.feature import Feature
from ascend_compat.declare.trial import Output, Trial


def run(trial: Trial) -> list[Output]:
    outputs = trial.greedy()
    trial.require_drafts()
    return outputs


FEATURE = Feature(
    flag="--speculative-config with the method mtp",
    in_use=lambda config: config.speculative_config and "mtp" in config.speculative_config.method,
    code=r"mtp",
    model="mtp",
    engine={"speculative_config": {"method": "mtp", "num_speculative_tokens": 1}},
    run=run,
    rounding="router",
)
