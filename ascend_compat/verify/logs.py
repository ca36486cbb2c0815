"""Finds the error that caused a failure, in the interleaved log of vLLM's processes."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator

_COLOUR = re.compile(r"\x1b\[[\d;]*m")
_PREFIX = re.compile(
    r"(?P<process>(?:\([^()]*pid=\d+\) ?)*)(?:\[rank\d+\]: ?)?"
    r"(?:(?P<level>DEBUG|INFO|WARNING|ERROR|CRITICAL) [\d-]+ [\d:.]+ \[[^\]]*\] ?)?"
)
_CHAINED = ("During handling of the above exception", "The above exception was the direct cause")

#: Errors that say only that something else failed.
_SECONDARY = re.compile(
    r"Engine core initialization failed|WorkerProc initialization failed|failed to be inspected"
    r"|Error raised in subprocess|CalledProcessError|EngineDeadError|Worker failed with error"
    r"|the server exited"
)


def root_error(log: str) -> str | None:
    errors = [_cause(chain) for chain in _chains(log)]
    return next((error for error in errors if not _SECONDARY.search(error)), errors[0] if errors else None)


def _cause(chain: list[str]) -> str:
    """Of chained exceptions, the last that says something itself: earlier ones were expected and handled."""
    return next((error for error in reversed(chain) if not _SECONDARY.search(error)), chain[-1])


def _chains(log: str) -> Iterator[list[str]]:
    """The exceptions of each traceback, but for those that were logged as mere warnings."""
    by_process = defaultdict(list)
    for number, line in enumerate(_COLOUR.sub("", log).splitlines()):
        prefix = _PREFIX.match(line)
        assert prefix  # all its parts are optional
        if prefix["level"] not in ("DEBUG", "INFO", "WARNING"):
            by_process[prefix["process"].strip()].append((number, line[prefix.end() :]))
    found = [chain for lines in by_process.values() for chain in _chains_of_one_process(lines)]
    return (chain for _, chain in sorted(found) if chain)


def _chains_of_one_process(lines: list[tuple[int, str]]) -> list[tuple[int, list[str]]]:
    chains: list[tuple[int, list[str]]] = []
    in_traceback = continues = False
    for index, (number, line) in enumerate(lines):
        if line.startswith(_CHAINED):
            continues = bool(chains)
        elif line.startswith("Traceback (most recent call last)"):
            if not continues:
                chains.append((number, []))
            in_traceback, continues = True, False
        elif in_traceback and re.match(r"[A-Za-z_][\w.]*(: |:?$)", line):
            # pydantic gives the reason on the lines that follow
            detail = lines[index + 1 : index + 3] if "validation error" in line else []
            parts = [line, *(text.partition(" [type=")[0] for _, text in detail if "For further" not in text)]
            chains[-1][1].append(" ".join(part.strip() for part in parts))
            in_traceback = False
    return chains
