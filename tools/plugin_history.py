"""Finds the commits at which the plugin's main moved to another commit of vLLM."""

from __future__ import annotations

import subprocess
from collections.abc import Iterator
from typing import NamedTuple

from ascend_compat.resolve.evidence import PIN_FILES

_PINNED = r"^[0-9a-f]{40}\s*$|vllm_version: \[[0-9a-f]{40}"
_PLACES = (PIN_FILES[1], ".github/workflows/*test*.y*ml")


class Move(NamedTuple):
    """A main2main pull request."""

    commit: str
    title: str
    old_pin: str | None
    pin: str


def moves(clone: str) -> Iterator[Move]:
    """Oldest first."""

    def git(*args: str) -> str:
        return subprocess.run(["git", "-C", clone, *args], capture_output=True, text=True).stdout

    before = None
    log = git("log", "--first-parent", "--reverse", "--format=%H %s", "-s", f"-G{_PINNED}", "--", *_PLACES)
    for commit, _, title in (line.partition(" ") for line in log.splitlines()):
        found = git("grep", "-hoE", _PINNED, commit, "--", *_PLACES).split("\n")[0].strip()[-40:]
        if found and found != before:
            yield Move(commit, title, before, found)
            before = found
