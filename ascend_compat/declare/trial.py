"""What a feature's `run` works with: a started engine, and the means to say what must be so."""

from __future__ import annotations

import abc
from collections.abc import Sequence
from pathlib import Path
from typing import Any, TypedDict

GREEDY = {"temperature": 0, "max_tokens": 8, "ignore_eos": True, "logprobs": 5}
_STORY = (
    "The ferry left the north pier at six, as it had every morning since the bridge was closed. "
    "Its pilot counted the buoys aloud, and the fog lifted before the ninth. "
)


class Asked(TypedDict):
    """What a request asked for, so that the judge can tell whether all of it came."""

    max_tokens: int | None
    min_tokens: int
    may_stop: bool
    """Whether an end-of-text token or a stop word may end the answer before `max_tokens`."""
    logprobs: int | None
    prompt_logprobs: int | None


class Output(TypedDict, total=False):
    """One answer. All of it is compared with the native pair's, and what it can judge with transformers'."""

    asked: Asked
    stopped: bool
    """Whether the engine says that an end-of-text token or a stop word ended the answer."""
    prompt: list[int]
    tokens: list[int]
    logprobs: list[dict[str, float]]
    """For each token, the likeliest ones."""
    prompt_logprobs: list[dict[str, float]]
    greedy: bool
    """Whether each token must be the likeliest."""
    text: str
    cached: int
    vector: list[float]
    image: list[list[list[int]]]
    weights: str
    """The folder that transformers is to load, if not the model's."""


class NotShown(Exception):
    """The engine answered, but the feature did not do what it is for."""


class WrongOutput(Exception):
    """The engine's answer is wrong, in a way that needs no reference to see."""


class Trial(abc.ABC):
    llm: Any
    """vLLM's `LLM`, in a script."""

    def __init__(self, models: Path | None) -> None:
        self.models = models or Path()
        story = _STORY * (1 if models else 4)  # the tiny models' tokens are bytes, and others' are words
        self.prompts = [
            story + "Then",
            "The capital of France is",
            "To bake bread, you first need to",
            story + "At noon the",
        ]
        """One longer than a chunk and a cache block, two short ones, and one that starts like the first."""
        self.facts: dict[str, int] = {}
        """Counts that must equal the native pair's."""

    @abc.abstractmethod
    def generate(self, requests: Sequence[dict[str, Any]], **options: Any) -> list[Output]:
        """Send the requests together. Each is a `prompt` and its sampling parameters."""

    @abc.abstractmethod
    def metric(self, name: str) -> int:
        """One of vLLM's Prometheus counters."""

    @abc.abstractmethod
    def on_workers(self, method: str, *args: str) -> None: ...

    def greedy(self, **options: Any) -> list[Output]:
        """The first three prompts together, then the last."""
        *first, repeat = ({"prompt": text, **GREEDY} for text in self.prompts)
        return self.generate(first, **options) + self.generate([repeat], **options)

    def greedy_with_drafts(self) -> list[Output]:
        outputs = self.greedy()
        self.require_drafts()
        return outputs

    def require(self, holds: object, otherwise: str) -> None:
        if not holds:
            raise NotShown(otherwise)

    def require_output(self, holds: object, otherwise: str) -> None:
        """Like `require`, for a fault in the answer itself. It counts on a native pair too."""
        if not holds:
            raise WrongOutput(otherwise)

    def answers_to(self, request: dict[str, Any], outputs: Sequence[Output]) -> list[Output]:
        """Check the number of answers to one request, and note in each what the request asked for."""
        count = request.get("n", 1)
        self.require_output(len(outputs) == count, f"a request for {count} answers got {len(outputs)}")
        asked = Asked(
            max_tokens=request.get("max_tokens"),
            min_tokens=request.get("min_tokens", 0),
            may_stop=bool(
                not request.get("ignore_eos") or request.get("stop") or request.get("stop_token_ids")
            ),
            logprobs=request.get("logprobs"),
            prompt_logprobs=request.get("prompt_logprobs"),
        )
        return [{**output, "asked": asked} for output in outputs]

    def require_drafts(self, cut_off: int = 0) -> None:
        """Wrong drafts change no greedy token, so their counts are compared too.

        `cut_off` drafts may lie past the end of a request, and are no rejections.
        """
        accepted = self.metric("vllm:spec_decode_num_accepted_tokens")
        drafted = self.metric("vllm:spec_decode_num_draft_tokens")
        self.require(
            0 < accepted < drafted - cut_off, f"{accepted} of {drafted} drafts were accepted, not some"
        )
        self.facts["drafts accepted"] = accepted
