"""The trace: every call that this process sends to its card, in order."""

from __future__ import annotations


def record(name: str, /, **arguments: object) -> None:
    """Add a call that reaches the card and is no operator of torch, such as one into a transfer library."""
