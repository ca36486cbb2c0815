"""A Gemma 3: one layer sees a window of the text, and its older blocks are freed."""

from __future__ import annotations

from ascend_compat.declare.feature import Feature
from ascend_compat.declare.trial import GREEDY, Output, Trial


def run(trial: Trial) -> list[Output]:
    long = {"prompt": {"prompt_token_ids": [7 * place % 200 for place in range(300)]}, **GREEDY}
    return trial.greedy() + trial.generate([long]) + trial.generate([long])


FEATURE = Feature(
    flag="a model with a sliding window",
    in_model=lambda model: model.get_sliding_window(),
    model="windowed",
    pack="window",
    run=run,
)
