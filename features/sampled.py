"""Seeded sampling with n-gram drafts. Greedy output would hide a fault of the rejection sampler."""

from __future__ import annotations

from ascend_compat.declare.feature import Feature
from ascend_compat.declare.trial import Output, Trial

SAMPLING = {"temperature": 0.9, "top_k": 20, "top_p": 0.95, "max_tokens": 40, "ignore_eos": True}
# Short enough to be prefilled together in one step, and repetitive, so that n-gram lookup finds drafts.
PROMPTS = ("red, blue, red, blue,", "one two one two one", "a cat, a dog, a cat,", "abc abd abc abd ab")


def run(trial: Trial) -> list[Output]:
    outputs = trial.generate(
        [{"prompt": text, "seed": seed, **SAMPLING} for seed, text in enumerate(PROMPTS, 1)]
    )
    trial.require_drafts(cut_off=3 * len(PROMPTS))
    return outputs


FEATURE = Feature(
    flag="--speculative-config with the method ngram",
    in_use=lambda config: config.speculative_config and config.speculative_config.method == "ngram",
    code=r"ngram|rejection_sampl",
    engine={
        "enforce_eager": True,
        "speculative_config": {
            "method": "ngram",
            "num_speculative_tokens": 3,
            "prompt_lookup_min": 1,
            "prompt_lookup_max": 3,
        },
    },
    run=run,
)
