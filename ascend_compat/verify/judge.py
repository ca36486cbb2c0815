"""Decides whether what a pair did counts as a pass. Each check raises `Wrong` with the reason."""

from __future__ import annotations

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from ascend_compat.declare.feature import Rounding
from ascend_compat.declare.trial import Output
from ascend_compat.verify.process import Failure

Record = dict[str, Any]


class Wrong(Failure):
    """The engine answered, but not as the reference does."""


@dataclass(frozen=True)
class Tolerance:
    """The largest error allowed in a log-probability. docs/features.md gives the reasons."""

    transformers: float
    native: float
    ties: bool = False
    """Whether a token may differ where the reference's own choice was closer than that."""


TOLERANCE: dict[Rounding, Tolerance] = {
    "float32": Tolerance(0.002, 0.002),
    "router": Tolerance(0.1, 0.1),
    "bfloat16": Tolerance(0.25, 0.25, ties=True),
    "int8": Tolerance(0.5, 0.25, ties=True),
}


def same_as_transformers(outputs: Sequence[Output], scores: Sequence[Record], rounding: Rounding) -> str:
    """`scores` are transformers' log-probabilities along the pair's own tokens."""
    tolerance, gaps, greedy = TOLERANCE[rounding], [], 0
    for number, (output, score) in enumerate(zip(outputs, scores, strict=True), 1):
        first = len(output["prompt"]) - 1
        theirs = score["steps"][first:]
        for place, token in enumerate(output.get("tokens", ()) if output.get("greedy") else ()):
            best = max(theirs[place], key=theirs[place].get)
            if theirs[place][best] - theirs[place][str(token)] > tolerance.transformers * tolerance.ties:
                raise Wrong(
                    f"wrong output: prompt {number}, token {place + 1} is {token}, "
                    f"where transformers has {best}"
                )
            greedy += 1
        expected = Output(prompt_logprobs=score["steps"][:first], logprobs=theirs, vector=score["vector"])
        gaps += _gaps(output, expected, tolerance.transformers, f"prompt {number}", "transformers")
    said = [f"{greedy} greedy tokens equal transformers'"] if greedy else []
    return ", ".join([*said, f"{len(gaps)} numbers within {max(gaps):.1g} of its"] if gaps else said)


def same_as_native(record: Record, native: Record, label: str, rounding: Rounding) -> str:
    tolerance, total, tied = TOLERANCE[rounding], 0, False
    if len(record["outputs"]) != len(native["outputs"]):
        raise Wrong(
            f"wrong output: {len(record['outputs'])} answers, not the {len(native['outputs'])} on {label}"
        )
    for number, (output, wanted) in enumerate(zip(record["outputs"], native["outputs"], strict=True), 1):
        ours, theirs = output.get("tokens", []), wanted.get("tokens", [])
        shared = next((place for place, pair in enumerate(zip(ours, theirs)) if len(set(pair)) > 1), None)  # noqa: B905
        if shared is not None and tolerance.ties and _is_tie(wanted, shared, ours[shared], tolerance.native):
            tied, output = True, {**output, "logprobs": output["logprobs"][:shared]}
        elif (output["prompt"], ours, output.get("text")) != (wanted["prompt"], theirs, wanted.get("text")):
            kind = "greedy" if output.get("greedy") else "sampled"
            raise Wrong(f"wrong output: the {kind} tokens of prompt {number} differ from those on {label}")
        elif any(len(output.get(key, ())) != len(wanted.get(key, ())) for key in _NUMBERS):
            raise Wrong(f"wrong output: prompt {number} has other log-probabilities than on {label}")
        _gaps(output, wanted, tolerance.native, f"prompt {number}", label)
        total += len(ours[:shared])
    facts, wanted_facts = (
        ", ".join(f"{n} {name}" for name, n in each["facts"].items()) for each in (record, native)
    )
    if facts != wanted_facts and not tied:
        raise Wrong(f"wrong output: {facts}, against {wanted_facts} on {label}")
    return ", ".join(
        filter(None, [f"{f'{total} tokens' if total else 'the vectors'} equal those on {label}", facts])
    )


_NUMBERS = ("prompt_logprobs", "logprobs", "vector")


def _is_tie(wanted: Output, place: int, token: int, tolerance: float) -> bool:
    if not (wanted.get("greedy") and wanted.get("logprobs")):
        return False
    step = wanted["logprobs"][place]
    return max(step.values()) - step.get(str(token), -math.inf) <= tolerance


def _gaps(output: Output, expected: Output, tolerance: float, where: str, judge: str) -> list[float]:
    """How far each number that both have is from the expected one."""
    pairs = [
        (f"element {place} of the vector is", ours, theirs)
        for place, (ours, theirs) in enumerate(zip(output.get("vector", ()), expected.get("vector", ())))  # noqa: B905
    ]
    for title, steps, wanted in (
        ("position", output.get("prompt_logprobs", ()), expected.get("prompt_logprobs", ())),
        ("token", output.get("logprobs", ()), expected.get("logprobs", ())),
    ):
        for place, (step, other) in enumerate(zip(steps, wanted), 1):  # noqa: B905
            for token in sorted(step.keys() & other.keys()):
                pairs.append(
                    (f"{title} {place}, token {token} has log-probability", step[token], other[token])
                )
    for what, ours, theirs in pairs:
        if not (ours == theirs or abs(ours - theirs) <= tolerance):  # NaN fails too
            raise Wrong(f"wrong output: at {where}, {what} {ours:.4f}, where {judge} has {theirs:.4f}")
    return [abs(ours - theirs) for _, ours, theirs in pairs if math.isfinite(ours)]


def witnessed(record: Record, ranks: int, evidence: Sequence[str], chunk: int) -> None:
    """The feature did its work in the plugin's code, on every rank, with no prompt prefilled past `chunk`."""
    if "not_shown" in record:
        raise Wrong(record["not_shown"])
    if not record["outputs"] or any(
        not (each.get("tokens") or each.get("vector")) for each in record["outputs"]
    ):
        raise Wrong("wrong output: an answer is empty")
    if len(record["workers"]) != ranks:
        raise Wrong(f"{len(record['workers'])} workers answered, where {ranks} processes should have")
    for worker in record["workers"]:
        if not worker["runner"].startswith("vllm_ascend."):
            raise Wrong(f"the model ran in {worker['runner']}, not in the plugin's runner")
        if not 0 < worker["longest_chunk"] <= chunk:
            raise Wrong(f"prefill was not chunked: {worker['longest_chunk']} tokens ran at once")
        for pattern in evidence:
            if not any(re.match(pattern, name) for name in worker["seen"]):
                raise Wrong(f"the code for it did not run: nothing matches {pattern}")
