"""A Qwen3 whose last hidden state is the answer."""

from __future__ import annotations

from ascend_compat.declare.feature import Feature
from ascend_compat.declare.trial import Output, Trial


def run(trial: Trial) -> list[Output]:
    answers = trial.llm.embed(trial.prompts[1:3], use_tqdm=False)
    trial.require_output(len(answers) == 2, f"2 prompts got {len(answers)} vectors")
    return [Output(prompt=each.prompt_token_ids, vector=each.outputs.embedding) for each in answers]


FEATURE = Feature(
    flag="--runner pooling, or an embedding model",
    in_model=lambda model: model.runner_type == "pooling",
    code=r"pooling",
    model="qwen3",
    engine={"runner": "pooling", "convert": "embed"},
    run=run,
)
