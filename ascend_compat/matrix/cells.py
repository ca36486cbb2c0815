"""The pairs of the matrix as they stand today, and the choice among them."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from packaging.version import Version

from ascend_compat.errors import CompatError
from ascend_compat.resolve.catalogue import load_catalogue
from ascend_compat.resolve.identify import parse
from ascend_compat.resolve.matrix import load_matrix
from ascend_compat.resolve.results import Outcome
from ascend_compat.resolve.standing import Status
from ascend_compat.resolve.status import Assessment, assess_releases


@dataclass(frozen=True)
class Cell:
    plugin: str
    vllm: str
    status: Status
    features: Mapping[str, Outcome]
    scenarios: Mapping[str, bool]
    """Whether each feature that was run and judged passed, stale or not."""
    errors: Mapping[str, str]
    models: Mapping[str, Outcome]
    reason: str | None
    """Why the pair does not pass. None only for one that does."""
    broken: tuple[str, ...]
    shims: tuple[str, ...]
    stale: tuple[str, ...]
    """The shims whose change has outdated a result."""

    @property
    def name(self) -> str:
        return f"{self.plugin} on {self.vllm}"


def load_cells(file: Path, plugins: Sequence[str] = (), releases: Sequence[str] = ()) -> list[Cell]:
    """The pairs that match both filters, newest first. Naming both sides gives a pair with no row too."""
    matrix, catalogue = load_matrix(file), load_catalogue()
    plugins = [_known(name, "vllm-ascend", matrix.plugins) for name in plugins]
    releases = [_known(name, "vLLM", matrix.vllm) for name in releases]
    pairs = set(matrix.pairs)
    if len(plugins) == 1 or len(releases) == 1:  # several of each would mostly be pairs that nobody meant
        pairs |= {(plugin, vllm) for plugin in plugins for vllm in releases}
    cells = [
        _cell(assess_releases(plugin, vllm, matrix, catalogue))
        for plugin, vllm in pairs
        if (not plugins or plugin in plugins) and (not releases or vllm in releases)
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


def _cell(pair: Assessment) -> Cell:
    standing = pair.standing
    records = {id: record for id, record in standing.results.features.items() if record.expected}
    return Cell(
        str(pair.plugin),
        str(pair.vllm),
        standing.status,
        {id: record.result for id, record in standing.features.items()},
        {id: record.result == "same" for id, record in records.items() if record.result != "unproved"},
        {id: record.note for id, record in records.items() if record.result != "same"},
        dict.fromkeys(standing.results.models, "fails"),
        standing.reason,
        standing.broken,
        tuple(entry.id for entry in pair.shims),
        standing.stale,
    )
