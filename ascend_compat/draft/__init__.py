"""Writes shims, their tests and their matrix entry from the findings of `check`."""

from typing import Any

from ascend_compat.errors import ShimError


def todo(question: str, guess: object = None) -> Any:
    """Stands in a draft where a decision belongs, and keeps the draft from loading."""
    raise ShimError(
        f"this shim is an unfinished draft. {question} "
        "Replace each todo(...) with its answer, or move the file out of shims/."
    )
