"""The pairs of the matrix as they stand today, and the choice among them."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from itertools import product
from pathlib import Path

from packaging.version import Version

from ascend_compat.declare.subjects import CHIPS
from ascend_compat.errors import CompatError
from ascend_compat.matrix.commits import is_commit, recorded
from ascend_compat.resolve.catalogue import load_catalogue
from ascend_compat.resolve.features import feature, provable
from ascend_compat.resolve.identify import parse
from ascend_compat.resolve.matrix import load_matrix
from ascend_compat.resolve.results import FAULTS, Record
from ascend_compat.support.assessment import Assessment, assess_releases


def load_cells(file: Path, plugins: Sequence[str] = (), releases: Sequence[str] = ()) -> list[Assessment]:
    """The pairs that match both filters, newest first, and then those with a commit.

    Naming a release on both sides gives a pair with no row too.
    """
    matrix, catalogue = load_matrix(file), load_catalogue()
    plugins = [_known(name, "vllm-ascend", matrix.plugins) for name in plugins]
    releases = [_known(name, "vLLM", matrix.vllm) for name in releases]

    def wanted(plugin: str, vllm: str) -> bool:
        return (not plugins or plugin in plugins) and (not releases or vllm in releases)

    pairs = set(matrix.pairs)
    if len(plugins) == 1 or len(releases) == 1:  # several of each would mostly be pairs that nobody meant
        pairs |= {pair for pair in product(plugins, releases) if not any(map(is_commit, pair))}
    cells = [assess_releases(*pair, matrix, catalogue) for pair in pairs if wanted(*pair)]
    cells.sort(key=lambda cell: Version(str(cell.vllm)))
    cells.sort(key=lambda cell: Version(str(cell.plugin)), reverse=True)
    cells += [cell for cell in recorded(matrix, catalogue) if wanted(*cell.releases)]
    for cell in cells:
        _ = cell.evidence  # as it is now, before anything more is recorded
    return cells


def _known(name: str, project: str, known: Mapping[str, object]) -> str:
    if is_commit(name):
        return name
    version = parse(name)
    for release in known:
        if Version(release) == version:
            return release
    raise CompatError(
        f"the matrix has no {project} {name}. It has {', '.join(known)}. "
        "`python tools/refresh_matrix.py` adds new releases."
    )


def verdicts(pair: Assessment) -> dict[str, bool]:
    """Whether each feature that was run and judged passed, stale or not."""
    return {
        id: record.result == "same"
        for id, record in _expected(pair, None).items()
        if record.result != "unproved"
    }


def errors(pair: Assessment, chip: str | None = None) -> dict[str, str]:
    return {id: record.note for id, record in _expected(pair, chip).items() if record.result != "same"}


def _expected(pair: Assessment, chip: str | None) -> dict[str, Record]:
    results = pair.evidence.results
    records = stored_by_chip(pair).get(chip, {}) if chip else results.features
    return {
        id: record
        for id, record in records.items()
        if record.expected and (record.result in FAULTS or not record.outdated_by)
    }


def stored_by_chip(pair: Assessment) -> dict[str, dict[str, Record]]:
    """Return the features' records as they are stored, by the chip of the run."""
    results = pair.evidence.results
    found: dict[str, dict[str, Record]] = {chip: {} for chip in CHIPS}
    for id in provable():
        first, *others = feature(id).chips
        for chip, records in [(first, results.features), *((x, results.chips.get(x, {})) for x in others)]:
            if id in records:
                found[chip][id] = records[id]
    return {chip: records for chip, records in found.items() if records}


def share(cell: Assessment) -> str:
    """Return how many of the plugin's own deployments are proved, and how many it has."""
    records = cell.evidence.deployments.values()
    return f"{sum(record.result == 'same' for record in records)} of {len(records)}"
