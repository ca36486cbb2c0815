"""A text that is longer than a Gemma 3's sliding window."""

from ascend_compat.declare.feature import Feature
from ascend_compat.declare.trial import GREEDY, Output, Trial


def run(trial: Trial) -> list[Output]:
    long = {"prompt": {"prompt_token_ids": [11 * place % 200 for place in range(300)]}, **GREEDY}
    return trial.generate([long])


FEATURE = Feature(
    flag="a --max-model-len that is longer than the model's sliding window",
    in_model=lambda model: model.get_sliding_window() and model.max_model_len > model.get_sliding_window(),
    model="windowed",
    pack="window",
    run=run,
)
