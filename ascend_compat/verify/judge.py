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
    """The engine answered, but the run is no pass."""


class WrongAnswer(Wrong):
    """The answer itself is wrong: it is incomplete, or differs from the reference's."""

    def __init__(self, reason: str) -> None:
        super().__init__(f"wrong output: {reason}")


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
    "float16": Tolerance(0.1, 0.1, ties=True),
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
                raise WrongAnswer(
                    f"prompt {number}, token {place + 1} is {token}, where transformers has {best}"
                )
            greedy += 1
        expected = Output(prompt_logprobs=score["steps"][:first], logprobs=theirs, vector=score["vector"])
        gaps += _gaps(output, expected, tolerance.transformers, f"prompt {number}", "transformers")
    said = [f"{greedy} greedy tokens equal transformers'"] if greedy else []
    return ", ".join(
        [*said, f"{len(gaps)} numbers within {max(gaps):.1g} of transformers'"] if gaps else said
    )


def same_as_native(record: Record, native: Record, label: str, rounding: Rounding) -> str:
    tolerance, total, tied = TOLERANCE[rounding], 0, False
    if len(record["outputs"]) != len(native["outputs"]):
        raise WrongAnswer(f"{len(record['outputs'])} answers, not the {len(native['outputs'])} on {label}")
    for number, (output, wanted) in enumerate(zip(record["outputs"], native["outputs"], strict=True), 1):
        ours, theirs = output.get("tokens", []), wanted.get("tokens", [])
        shared = next((place for place, pair in enumerate(zip(ours, theirs)) if len(set(pair)) > 1), None)  # noqa: B905
        if output["prompt"] != wanted["prompt"]:
            raise WrongAnswer(f"prompt {number} has other tokens than on {label}")
        if shared is not None and tolerance.ties and _is_tie(wanted, shared, ours[shared], tolerance.native):
            tied, output = True, {**output, "logprobs": output["logprobs"][:shared]}
        elif (ours, output.get("text")) != (theirs, wanted.get("text")):
            kind = "greedy" if output.get("greedy") else "sampled"
            raise WrongAnswer(f"the {kind} tokens of prompt {number} differ from those on {label}")
        elif any(len(output.get(key, ())) != len(wanted.get(key, ())) for key in _NUMBERS):
            raise WrongAnswer(f"prompt {number} has other log-probabilities than on {label}")
        _gaps(output, wanted, tolerance.native, f"prompt {number}", label)
        total += len(ours[:shared])
    facts, wanted_facts = (
        ", ".join(f"{n} {name}" for name, n in each["facts"].items()) for each in (record, native)
    )
    if facts != wanted_facts and not tied:
        raise WrongAnswer(f"{facts}, against {wanted_facts} on {label}")
    return ", ".join(
        filter(None, [f"{f'{total} tokens' if total else 'the vectors'} equal those on {label}", facts])
    )


def unsampled(outputs: Sequence[Output]) -> list[Output]:
    """Return the answers that do not depend on how random numbers are drawn."""
    return [each for each in outputs if each.get("greedy", True)]


_NUMBERS = ("prompt_logprobs", "logprobs", "vector")


def _is_tie(wanted: Output, place: int, token: int, tolerance: float) -> bool:
    if not (wanted.get("greedy") and wanted.get("logprobs")):
        return False
    step = wanted["logprobs"][place]
    return max(step.values()) - step.get(str(token), -math.inf) <= tolerance


def _gaps(output: Output, expected: Output, tolerance: float, where: str, judge: str) -> list[float]:
    """How far each number that both have is from the expected one."""
    vector, wanted_vector = output.get("vector", ()), expected.get("vector", ())
    if vector and len(vector) != len(wanted_vector):
        raise WrongAnswer(
            f"at {where}, the vector has {len(vector)} elements, where {judge} has {len(wanted_vector)}"
        )
    pairs = [
        (f"element {place} of the vector is", each, wanted_vector[place]) for place, each in enumerate(vector)
    ]
    for title, tokens, steps, wanted in (
        (
            "position",
            output["prompt"][1:],
            output.get("prompt_logprobs", ()),
            expected.get("prompt_logprobs", ()),
        ),
        ("token", output.get("tokens", ()), output.get("logprobs", ()), expected.get("logprobs", ())),
    ):
        # `_complete` has checked the lengths. After a tie, `steps` is cut short on purpose.
        for place, (chosen, step, other) in enumerate(zip(tokens, steps, wanted, strict=False), 1):
            for token in sorted(step.keys() & other.keys()):
                pairs.append(
                    (f"{title} {place}, token {token} has log-probability", step[token], other[token])
                )
            if token_id := _left_out(step, other, chosen, tolerance):
                raise WrongAnswer(
                    f"at {where}, {title} {place}, token {token_id} has log-probability "
                    f"{step[token_id]:.4f}, but is not among the likeliest that {judge} has"
                )
            if token_id := _left_out(other, step, chosen, tolerance):
                raise WrongAnswer(
                    f"at {where}, {title} {place}, the likeliest tokens lack {token_id}, "
                    f"for which {judge} has {other[token_id]:.4f}"
                )
    for what, ours, theirs in pairs:
        if not (ours == theirs or abs(ours - theirs) <= tolerance):  # NaN fails too
            raise WrongAnswer(f"at {where}, {what} {ours:.4f}, where {judge} has {theirs:.4f}")
    return [abs(ours - theirs) for _, ours, theirs in pairs if math.isfinite(ours)]


def _left_out(step: dict[str, float], other: dict[str, float], chosen: int, tolerance: float) -> str | None:
    """A token of `step` that `other` lacks, although it is likelier than a token that `other` lists.

    Each side lists the chosen token and its likeliest ones, so the two may differ only near the cut.
    """
    cut = min((value for token, value in other.items() if token != str(chosen)), default=math.inf)
    return next((token for token in step if token not in other and not step[token] <= cut + tolerance), None)


def _complete(output: Output, where: str) -> None:
    """The answer has as many tokens and log-probabilities as its request asked for."""
    asked, count = output["asked"], len(output["tokens"])
    if asked["max_tokens"] is not None:
        early = count < asked["max_tokens"] and asked["may_stop"] and output["stopped"]
        if count != asked["max_tokens"] and not early:
            raise WrongAnswer(f"{where} got {count} tokens, where {asked['max_tokens']} were asked for")
    if count < asked["min_tokens"]:
        raise WrongAnswer(f"{where} got {count} tokens, where at least {asked['min_tokens']} were asked for")
    for title, wanted, tokens, steps in (
        ("token", asked["logprobs"], output["tokens"], output.get("logprobs", ())),
        ("position", asked["prompt_logprobs"], output["prompt"][1:], output.get("prompt_logprobs", ())),
    ):
        if wanted is None:
            continue
        if len(steps) != len(tokens):
            raise WrongAnswer(f"{where} has log-probabilities for {len(steps)} of its {len(tokens)} {title}s")
        for place, (token, step) in enumerate(zip(tokens, steps, strict=True), 1):
            if str(token) not in step:
                raise WrongAnswer(f"at {where}, {title} {place} has no log-probability of its own")
            if len(step) not in (wanted, wanted + 1):  # vLLM adds the chosen token, if it is not among them
                raise WrongAnswer(
                    f"at {where}, {title} {place} has {len(step)} log-probabilities, "
                    f"where {wanted} were asked for"
                )


def witnessed(record: Record, ranks: int, evidence: Sequence[str], chunk: int) -> None:
    """The feature did its work in the plugin's code, on every rank, with no prompt prefilled past `chunk`."""
    if "not_shown" in record:
        raise Wrong(record["not_shown"])
    if "wrong_output" in record:
        raise WrongAnswer(record["wrong_output"])
    if not record["outputs"] or any(
        not (each.get("tokens") or each.get("vector")) for each in record["outputs"]
    ):
        raise WrongAnswer("an answer is empty")
    for number, output in enumerate(record["outputs"], 1):
        if "asked" in output:
            _complete(output, f"prompt {number}")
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
