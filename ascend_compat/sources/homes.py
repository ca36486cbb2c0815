"""Guesses where a name has gone. `check` and `new` ask with source at hand, and `explain` with the index."""

from __future__ import annotations

import difflib
from collections.abc import Collection, Iterable


def nearness(module: str, other: str) -> tuple[float, int]:
    """Return a key that is greatest for the module whose path is most alike, and then shortest."""
    return difflib.SequenceMatcher(None, module.split("."), other.split(".")).ratio(), -len(module)


def new_home(origin: str, holders: Iterable[str], earlier: Collection[str]) -> str | None:
    """Return which of the modules that now define a name has taken it over from `origin`.

    A namesake in one of the `earlier` modules was there all along, and so is something else.
    """
    fresh = (module for module in holders if module not in earlier)
    return max(fresh, key=lambda module: nearness(module, origin), default=None)


def closest(name: str, candidates: Iterable[str]) -> str | None:
    """Return the likeliest new spelling of a name."""
    return next(iter(difflib.get_close_matches(name, sorted(candidates), n=1, cutoff=0.6)), None)
