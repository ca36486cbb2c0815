"""A package's source tree and what its metadata says."""

from __future__ import annotations

from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple


class Git(NamedTuple):
    directory: Path
    commit: str


@dataclass(frozen=True)
class Source:
    """Read it, never write to it: it is the user's own tree, or shared through the cache."""

    package_dir: Path
    version: str
    """As the tree states it, or "unknown". Only a release's number says what the code is."""
    label: str
    """For messages, such as "vllm 0.16.0" or "vllm at ../vllm@main"."""
    requires: tuple[str, ...] = field(default=(), repr=False)
    entry_points: str = field(default="", repr=False)
    """The text of entry_points.txt."""
    git: Git | None = None

    @property
    def root(self) -> Path:
        """The folder that holds the package. In the cache it also holds a .dist-info folder."""
        return self.package_dir.parent
