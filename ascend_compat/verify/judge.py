"""Decides whether what a pair did counts as a pass. Each check raises `Failure` with the reason."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from ascend_compat.verify.process import Failure

Record = dict[str, Any]


def same_as_transformers(
    outputs: Sequence[Record], expected: Sequence[Record], tolerance: float, *, allow_ties: bool = False
) -> str:
    """With `allow_ties`, a prompt's comparison ends where rounding could have chosen either token."""
    compared, worst = 0, 0.0
    for number, (output, wanted) in enumerate(zip(outputs, expected, strict=True), 1):
        if len(output["tokens"]) != len(wanted["tokens"]):
            raise Failure(f"prompt {number} got {len(output['tokens'])} tokens, not {len(wanted['tokens'])}")
        for step, (token, right) in enumerate(zip(output["tokens"], wanted["tokens"], strict=True)):
            ours, theirs = output["logprobs"][step], wanted["logprobs"][step]
            where = f"prompt {number}, token {step + 1}"
            if token != right:
                if allow_ties and theirs[str(right)] - theirs.get(str(token), float("-inf")) <= tolerance:
                    break
                raise Failure(f"wrong output: {where} is {token}, where transformers has {right}")
            for candidate in sorted({str(token)} | ours.keys() & theirs.keys()):
                gap = abs(ours[candidate] - theirs[candidate])
                if not gap <= tolerance:  # NaN fails too
                    raise Failure(
                        f"wrong output: at {where}, token {candidate} has log-probability "
                        f"{ours[candidate]:.4f}, where transformers has {theirs[candidate]:.4f}"
                    )
                worst = max(worst, gap)
            compared += 1
    return f"{compared} greedy tokens equal transformers', log-probabilities within {worst:.1g}"


def ran_in_plugin(workers: Sequence[Record], count: int) -> None:
    if len({worker["pid"] for worker in workers}) != count:
        raise Failure(f"{len(workers)} workers answered, where {count} processes should have")
    for worker in workers:
        if not worker["runner"].startswith("vllm_ascend."):
            raise Failure(f"the model ran in {worker['runner']}, not in the plugin's runner")


def chunked_and_cached(result: Record, prompt_length: int) -> None:
    longest_chunk = max(
        (tokens for step in result["workers"][0]["steps"] for tokens in step["tokens"]), default=0
    )
    if not 0 < longest_chunk < prompt_length:
        raise Failure(
            f"prefill was not chunked: a {prompt_length}-token prompt ran {longest_chunk} tokens at once"
        )
    if not result["outputs"][-1]["cached"]:
        raise Failure("a prompt that repeats an earlier one's start did not hit the prefix cache")


def ran_plugin_moe(workers: Sequence[Record]) -> None:
    """vLLM's own MoE code can give the right tokens on one rank, with none of the plugin's communication."""
    for worker in workers:
        for function in ("forward_impl", "fused_experts"):
            if function not in worker["moe"]:
                raise Failure(f"the plugin's own MoE code did not run: its {function} was never called")


def speculation(result: Record) -> tuple[int, int]:
    """Drafts accepted, and drafts made. No prompt is chunked, so each step yields one token of its own."""
    steps = result["workers"][0]["steps"]
    tokens = sum(len(output["tokens"]) for output in result["outputs"])
    return tokens - sum(len(step["tokens"]) for step in steps), sum(step["drafts"] for step in steps)


def same_as_native(result: Record, native: Record, native_label: str, drafts_per_step: int) -> str:
    accepted, drafted = speculation(native)
    cut_off = drafts_per_step * len(native["outputs"])  # drafts past a request's end are not rejections
    if not 0 < accepted < drafted - cut_off:
        raise Failure(
            f"nothing to compare: on {native_label}, {accepted} of {drafted} drafts were accepted, "
            "and the scenario needs some accepted and some rejected"
        )
    counts = "{} of {} drafts accepted".format(*speculation(result))
    for number, (output, wanted) in enumerate(zip(result["outputs"], native["outputs"], strict=True), 1):
        if output["tokens"] != wanted["tokens"]:
            raise Failure(
                f"wrong output: the sampled tokens of prompt {number} differ from those on {native_label} "
                f"({counts}, against {accepted} of {drafted})"
            )
    total = sum(len(output["tokens"]) for output in result["outputs"])
    return f"{total} sampled tokens equal those on {native_label}, {counts}"


def served(result: Record, model: str, expected: Record) -> str:
    listed = [entry["id"] for entry in result["models"]["data"]]
    if model not in listed:
        raise Failure(f"/v1/models lists {listed}, not {model}")
    text = result["completion"]["choices"][0]["text"]
    if text.strip() != expected["text"].strip():
        raise Failure(
            f"wrong output: the completion is {text!r}, where transformers has {expected['text']!r}"
        )
    return "/v1/models lists the model, and a completion equals transformers'"
