"""Each option that changes which token is chosen, and the log-probabilities of a prompt."""

from __future__ import annotations

from ascend_compat.declare.feature import Feature
from ascend_compat.declare.trial import Output, Trial

PLAIN = {"prompt": "one two one two", "max_tokens": 8, "seed": 1}
OPTIONS: list[dict[str, object]] = [
    {"top_k": 2},
    {"top_p": 0.3},
    {"min_p": 0.8},
    {"repetition_penalty": 2.0, "frequency_penalty": 2.0, "presence_penalty": 2.0},
    {"logit_bias": {10: 20.0}},
    {"allowed_token_ids": [20, 21, 22]},
    {"logit_bias": {2: 50.0}, "min_tokens": 4},  # 2 ends the text
]


def run(trial: Trial) -> list[Output]:
    plain, *changed = trial.generate([PLAIN | {"temperature": 2.0} | each for each in ({}, *OPTIONS)])
    for option, output in zip(OPTIONS, changed, strict=True):
        trial.require(output["tokens"] != plain["tokens"], f"{option} changed nothing")
    return [plain, *changed, *trial.generate([PLAIN | {"n": 2, "logprobs": 3, "prompt_logprobs": 3}])]


FEATURE = Feature(
    flag="top_k, top_p, min_p, min_tokens, a penalty, a token filter or prompt_logprobs in a request",
    in_request=lambda params: (
        params.top_k > 0
        or params.top_p < 1
        or params.min_p
        or params.repetition_penalty != 1
        or params.frequency_penalty
        or params.presence_penalty
        or params.logit_bias
        or params.allowed_token_ids
        or params.min_tokens
        or params.prompt_logprobs is not None
    ),
    code=r"/sample/",
    pack="defaults",
    run=run,
)
