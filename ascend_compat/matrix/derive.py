"""Derives a pair's status from what was recorded of it and from the shims it would get today."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from ascend_compat.matrix.digest import digest
from ascend_compat.matrix.store import Row
from ascend_compat.resolve.catalogue import Entry
from ascend_compat.resolve.identify import Install
from ascend_compat.resolve.matrix import REQUIRED_SCENARIOS, Matrix
from ascend_compat.resolve.status import assess


@dataclass(frozen=True)
class Selection:
    """The shims that a pair of releases gets."""

    digests: dict[str, str]
    native: bool = False
    fatal: str | None = None
    broken: tuple[str, ...] = ()

    @property
    def stamp(self) -> str:
        """One string, because the file is parsed at every launch and the cost is per value."""
        return " ".join(f"{id}@{digest}" for id, digest in self.digests.items())

    def changed_since(self, row: Row) -> list[str]:
        """The shims that were edited, added or removed since the row's results."""
        if "shims" not in row and "scenarios" not in row:
            return []
        differing = set(row.get("shims", "").split()) ^ set(self.stamp.split())
        return sorted({item.partition("@")[0] for item in differing})


class Selector:
    """Answers from the matrix alone, with no release on disk."""

    def __init__(self, matrix: Matrix, catalogue: Sequence[Entry]) -> None:
        self._matrix = matrix
        self._catalogue = catalogue
        self._digests = {entry.id: digest(entry.file) if entry.file else "" for entry in catalogue}

    def __call__(self, plugin: str, vllm: str) -> Selection:
        own = self._matrix.plugins[plugin].vllm
        shims = assess(
            Install(Path("vllm"), vllm, vllm, None, True, "matrix"),
            Install(Path("vllm_ascend"), plugin, plugin, None, True, "matrix", written_for=own),
            self._matrix,
            self._catalogue,
        ).shims
        return Selection(
            {entry.id: self._digests[entry.id] for entry in shims},
            native=own == vllm,
            fatal=next((entry.shim.unsupported for entry in shims if entry.shim.unsupported), None),
            broken=tuple(dict.fromkeys(feature for entry in shims for feature in entry.shim.broken)),
        )


def derive(row: Row, selection: Selection) -> None:
    """Set the row's `status`, `stale` and `fatal`."""
    declared = row.get("status") == "unsupported" and "fatal" not in row
    row.pop("fatal", None)
    row.pop("stale", None)
    if selection.changed_since(row):
        row["stale"] = True
    if selection.fatal and not declared:
        row["fatal"] = selection.fatal
    row["status"] = "unsupported" if declared or selection.fatal else _status(row, selection)


def _status(row: Row, selection: Selection) -> str:
    if selection.native:
        return "native"
    scenarios = row.get("scenarios") or {}
    if not scenarios.get("dense"):
        return "unverified"
    passed = all(scenarios.values()) and scenarios.keys() >= set(REQUIRED_SCENARIOS)
    if not passed or row.get("open") or row.get("broken") or selection.broken:
        return "partial"
    # Bridged means that these very shims passed, and that `check` was asked and found nothing.
    return "unverified" if row.get("stale") or "open" not in row else "bridged"
