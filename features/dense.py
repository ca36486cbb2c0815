"""A Llama in eager mode, with a long prompt prefilled in chunks and its repeat read from the prefix cache."""

from __future__ import annotations

from ascend_compat.declare.feature import Feature, always
from ascend_compat.declare.trial import Output, Trial


def run(trial: Trial) -> list[Output]:
    outputs = trial.greedy()
    trial.require(
        outputs[-1]["cached"], "a prompt that repeats an earlier one's start did not hit the prefix cache"
    )
    return outputs


FEATURE = Feature(
    flag="any model", in_use=always, engine={"enforce_eager": True}, run=run, against_native=False
)
