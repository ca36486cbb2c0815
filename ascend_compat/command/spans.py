"""Sets of releases, written as spans such as `0.7.1-0.9.2 0.11.0-`. An open span reaches the newest."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Sequence
from itertools import groupby


def spans(chosen: Collection[str], releases: Sequence[str]) -> str:
    runs = (list(run) for inside, run in groupby(releases, chosen.__contains__) if inside)
    return " ".join(f"{run[0]}-{'' if run[-1] == releases[-1] else run[-1]}" for run in runs)


def within(spans: str, releases: Iterable[str]) -> list[str]:
    ordered, found = list(releases), []
    for first, _, last in (span.partition("-") for span in spans.split()):
        found += ordered[ordered.index(first) : ordered.index(last) + 1 if last else None]
    return found
