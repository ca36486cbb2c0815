"""What launchers, containers and log collectors put around a line."""

from __future__ import annotations

import contextlib
import json
import re

#: These tell one process's lines from another's.
_LABELS = (
    r"\([^()]*pid=\d+[^()]*\):? ?",  # vLLM and Ray
    r"\[[a-z_]+\d+\]: ?",  # torch and torchrun
    r"[\w.-]+ +\| ?",  # Compose
    r"\[pod/[^\]]+\] ",  # kubectl logs --prefix
    r"\S+ [\w.@-]+\[\d+\]: ?",  # journald, after the time
    r" *\d+: ",  # srun --label
)
_STAMPS = (
    r"(?:DEBUG|INFO|WARNING|ERROR|CRITICAL) [\d-]+ [\d:.,]+ (?:\[[^\]]*\]|\S+:\d+\]) ?",
    r"(?:[^\t]+\t[^\t]+\t)?\[?\d{4}-\d\d-\d\d[T ][\d:.,+-]+Z?\]? ?",  # after GitHub's job and step
    r"(?:\w{3} +\d+ \d\d:\d\d:[\d.]+ )",
    r"std(?:out|err) [FP](?: |$)|##\[error\]|\(raylet\) |> ?|E {3}",
)
_PREFIX = re.compile(f"(?:{'|'.join([*_STAMPS, *_LABELS])})*")
_LONGEST_PREFIX = 1000  # each label looks ahead, so the time for a line of labels would grow as its square
_PROCESS = re.compile(
    r"pid=\d+|ip=[\d.]+|\[[a-z_]*\d+\]|\b(?:Worker|EngineCore)_\w+|^[\w.-]+ +\||\[pod/\S+|^ *\d+:"
)
_REPEATED = re.compile(r" \[repeated \d+x across cluster\].*")


def unwrapped(line: str) -> tuple[str, str]:
    """Which process wrote it, and what it wrote."""
    prefix = _PREFIX.match(line, 0, _LONGEST_PREFIX)
    assert prefix  # it may be empty
    return " ".join(_PROCESS.findall(prefix[0])), _REPEATED.sub("", line[prefix.end() :]).rstrip()


def like(prefix: str) -> re.Pattern[str]:
    """Return a pattern for a prefix that no rule knows. From line to line, only its numbers change."""
    parts = re.split(r" *\d+", prefix[:_LONGEST_PREFIX])
    return re.compile(r" *\d+".join(map(re.escape, parts)))


def inner_lines(line: str) -> list[str] | None:
    """Of a line of JSON, as docker, Loki and journald write it, or of a traceback inside a repr."""
    with contextlib.suppress(ValueError, KeyError, RecursionError):
        if line.startswith("{") and (entry := json.loads(line)):
            return str(entry.get("log") or entry.get("line") or entry["MESSAGE"]).splitlines()
    if "\\n" in line and ("Traceback" in line or line.startswith("{")):
        return re.split(r"(?<!\\)(?:\\+r)?\\+n", re.sub(r"(?<!\\)\\+(['\"])", r"\1", line))
    return None
