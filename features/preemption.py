"""Requests outgrow the KV cache, and one is put back and computed again."""

from __future__ import annotations

from ascend_compat.declare.feature import Feature, always
from ascend_compat.declare.trial import GREEDY, Output, Trial


def run(trial: Trial) -> list[Output]:
    before = trial.metric("vllm:num_preemptions")
    # Each fills nearly one block. The cache has six, and all four grow into a second while they run together.
    prompts = [
        {"prompt_token_ids": [(number + 3) * place % 200 for place in range(124)]} for number in range(4)
    ]
    outputs = trial.generate([{"prompt": prompt, **GREEDY, "max_tokens": 12} for prompt in prompts])
    trial.require(trial.metric("vllm:num_preemptions") > before, "no request was preempted")
    return outputs


FEATURE = Feature(
    flag="preemption, when the KV cache is full",
    in_use=always,
    engine={"num_gpu_blocks_override": 7},
    pack="defaults",
    run=run,
)
