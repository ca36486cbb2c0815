"""What is to be said of a model that a pair's vLLM adds."""

from __future__ import annotations

from typing import NamedTuple

from ascend_compat.resolve.results import NEEDS_CUDA, TEXT_ONLY
from ascend_compat.support.assessment import Assessment


class Verdict(NamedTuple):
    broken: bool
    message: str


def model_verdict(pair: Assessment, architecture: str) -> Verdict | None:
    """None if it is proved, or no addition. A refusal for a feature or for transformers has its own check."""
    record = pair.standing.gained.get(architecture)
    if not record or (record.result == "same" and not record.note.startswith(TEXT_ONLY)):
        return None
    if record.result == "same":
        return Verdict(False, f"{architecture} is proved on {pair} for text, but not for images.")
    if record.result in ("differs", "fails") or record.note.startswith(NEEDS_CUDA):
        return Verdict(True, f"{architecture} does not work with {pair}: {record.note.rstrip('.')}.")
    return Verdict(False, f"{architecture} has not been proved on {pair}.")
