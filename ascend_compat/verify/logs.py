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

#: Errors that say only that something else failed.
_SECONDARY = re.compile(
    r"Engine core initialization failed|WorkerProc initialization failed|failed to be inspected"
    r"|Error raised in subprocess|CalledProcessError|EngineDeadError|Worker failed with error"
    r"|the server exited|Failed to infer device type|Connection (reset|closed) by peer"
    r"|HTTPError: HTTP Error 5"
)


def root_error(log: str) -> str | None:
    """The last exception that says something itself. Earlier ones were handled, or it would not be there."""
    errors = _exceptions(log)
    telling = [error for error in errors if not _SECONDARY.search(error)] or errors
    return telling[-1] if telling else None


def _exceptions(log: str) -> list[str]:
    """The closing line of each traceback, but for those that were logged as mere warnings."""
    by_process = defaultdict(list)
    for number, line in enumerate(_COLOUR.sub("", log).splitlines()):
        prefix = _PREFIX.match(line)
        assert prefix  # all its parts are optional
        if prefix["level"] not in ("DEBUG", "INFO", "WARNING"):
            by_process[prefix["process"].strip()].append((number, line[prefix.end() :]))
    found = sorted(each for lines in by_process.values() for each in _of_one_process(lines))
    return [text for _, text in found]


def _of_one_process(lines: list[tuple[int, str]]) -> Iterator[tuple[int, str]]:
    in_traceback = False
    for index, (number, line) in enumerate(lines):
        if line.startswith("Traceback (most recent call last)"):
            in_traceback = True
        elif in_traceback and re.match(r"[A-Za-z_][\w.<>]*(: |:?$)", line):
            in_traceback = False
            # pydantic gives the reason on the lines that follow
            detail = lines[index + 1 : index + 3] if "validation error" in line else []
            reasons = (text.partition(" [type=")[0] for _, text in detail if "For further" not in text)
            yield number, " ".join(part.strip() for part in (line, *reasons)).strip()
