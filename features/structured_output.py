"""A grammar masks the tokens of one request, beside another that is free."""

from __future__ import annotations

import re

from ascend_compat.declare.feature import Feature
from ascend_compat.declare.trial import GREEDY, Output, Trial

PATTERN = r"[0-9]{3}-[a-f]{4}"


def run(trial: Trial) -> list[Output]:
    from vllm.sampling_params import StructuredOutputsParams

    grammar = {"structured_outputs": StructuredOutputsParams(regex=PATTERN), "max_tokens": 8, "seed": 1}
    free, bound = trial.generate([{"prompt": "Free text", **GREEDY}, {"prompt": "A code:", **grammar}])
    trial.require_output(re.fullmatch(PATTERN, bound["text"]), f"{bound['text']!r} is not {PATTERN}")
    return [free, bound]


FEATURE = Feature(
    flag="structured_outputs or response_format in a request",
    in_request=lambda params: (
        getattr(params, "structured_outputs", None) or getattr(params, "guided_decoding", None)
    ),
    code=r"structured_output",
    pack="defaults",
    run=run,
)
