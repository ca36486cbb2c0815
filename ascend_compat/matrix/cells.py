"""The pairs of the matrix as they stand today, and the choice among them."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from packaging.version import Version

from ascend_compat.errors import CompatError
from ascend_compat.matrix.derive import Selector, derive
from ascend_compat.matrix.store import Row, find_row
from ascend_compat.resolve.catalogue import load_catalogue
from ascend_compat.resolve.identify import parse
from ascend_compat.resolve.matrix import REQUIRED_SCENARIOS, parse_pair, read_document


@dataclass(frozen=True)
class Cell:
    plugin: str
    vllm: str
    status: str
    scenarios: Mapping[str, bool]
    errors: Mapping[str, str]
    reason: str | None
    """Why the pair does not pass. None only for one that does."""
    broken: tuple[str, ...]
    shims: tuple[str, ...]
    stale: tuple[str, ...]
    """The shims that were edited, added or removed since the results."""

    @property
    def name(self) -> str:
        return f"{self.plugin} on {self.vllm}"


def load_cells(file: Path, plugins: Sequence[str] = (), releases: Sequence[str] = ()) -> list[Cell]:
    """The pairs that match both filters, newest first. Naming both sides gives a pair with no row too."""
    document, matrix = read_document(file)
    plugins = [_known(name, "vllm-ascend", matrix.plugins) for name in plugins]
    releases = [_known(name, "vLLM", matrix.vllm) for name in releases]
    if len(plugins) == 1 or len(releases) == 1:  # several of each would mostly be pairs that nobody meant
        for plugin in plugins:
            for vllm in releases:
                find_row(document, plugin, vllm)
    select = Selector(matrix, load_catalogue())
    cells = [
        _cell(row, select)
        for row in document["pairs"]
        if (not plugins or row["plugin"] in plugins) and (not releases or row["vllm"] in releases)
    ]
    cells.sort(key=lambda cell: Version(cell.vllm))
    return sorted(cells, key=lambda cell: Version(cell.plugin), reverse=True)


def _known(name: str, project: str, known: Mapping[str, object]) -> str:
    version = parse(name)
    for release in known:
        if Version(release) == version:
            return release
    raise CompatError(
        f"the matrix has no {project} {name}. It has {', '.join(known)}. "
        "`python tools/refresh_matrix.py` adds new releases."
    )


def _cell(row: Row, select: Selector) -> Cell:
    selection = select(row["plugin"], row["vllm"])
    derive(row, selection)
    pair = parse_pair(row)
    broken = tuple(dict.fromkeys([*pair.broken, *selection.broken]))
    stale = tuple(selection.changed_since(row))
    reason = pair.reason or _shortfall(pair.status, pair.scenarios, broken, stale)
    errors = row.get("errors") or {}
    return Cell(
        pair.plugin,
        pair.vllm,
        pair.status,
        pair.scenarios,
        errors,
        reason,
        broken,
        tuple(selection.digests),
        stale,
    )


def _shortfall(
    status: str, scenarios: Mapping[str, bool], broken: Sequence[str], stale: Sequence[str]
) -> str | None:
    if not scenarios:
        return "never run"
    if broken:
        return "not every feature is bridged"
    if stale:
        return "its shims have changed since it was run"
    if missing := [name for name in (*REQUIRED_SCENARIOS, *scenarios) if not scenarios.get(name)]:
        return f"not passed: {', '.join(dict.fromkeys(missing))}"
    return "`check` has not been run on it" if status == "unverified" else None
