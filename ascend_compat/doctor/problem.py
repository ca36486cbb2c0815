"""One thing that is wrong."""

from __future__ import annotations

from dataclasses import dataclass


@dataclass(frozen=True)
class Problem:
    code: str
    message: str
    fix: str  # shell lines, ready to paste


@dataclass(frozen=True)
class Obstacle:
    """One reason why a pair cannot run what is asked."""

    code: str
    message: str
    edit: str | None = None
    """What to change in the command. None if another pair may be the cure."""
