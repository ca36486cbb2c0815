"""Compares the calls that a pair sends to the card with those of its native pair."""

from __future__ import annotations

from dataclasses import dataclass


@dataclass(frozen=True)
class Calls:
    """What the comparison of one run's device calls found."""

    compared: int
    """The number of calls that were compared."""
    declared: tuple[str, ...] = ()
    """The ids of the files in `differences/` that the run needed."""
    differences: tuple[str, ...] = ()
    """A description of each difference that no file declares."""
