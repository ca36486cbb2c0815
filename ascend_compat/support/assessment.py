"""Selects the shims for a pair, and says what is known of it."""

from __future__ import annotations

import os
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from packaging.version import Version

from ascend_compat.declare.subjects import Launch
from ascend_compat.resolve.catalogue import load_catalogue
from ascend_compat.resolve.features import BASIC, feature
from ascend_compat.resolve.identify import Install
from ascend_compat.resolve.kept import kept_results
from ascend_compat.resolve.loading import Entry
from ascend_compat.resolve.matrix import Matrix, load_matrix
from ascend_compat.resolve.results import Outcome, Record, Results
from ascend_compat.resolve.selection import Selection, is_native, series
from ascend_compat.support.admit import faults_of
from ascend_compat.support.evidence import NOT_RUN, Knowledge, PairEvidence, PairStatus
from ascend_compat.support.limitation import Cause, Limitation
from ascend_compat.support.proof import needs_proof
from ascend_compat.support.sources import Site
from ascend_compat.switches import BUILT_IN, VERIFYING, as_id, listed

GATES_SHIM = "version-gates"  # the launch's own correction of what `vllm_version_is` answers
_OUTCOMES: dict[Cause, Outcome] = {Cause.WRONG_OUTPUT: "differs", Cause.CRASH: "fails"}


@dataclass(eq=False, repr=False)
class Assessment:
    """The one record of a pair: what each side is, its shims, and what is known of it."""

    vllm: Install
    plugin: Install
    shims: tuple[Entry, ...]
    believes: str | None  # the release the plugin's gates should take this vLLM for, if it is one
    native: bool  # whether the plugin was written for this vLLM, edited since or not
    matrix: Matrix
    as_recorded: bool  # whether both sides have a key, and none of our shims is skipped
    with_kept: bool = True  # whether the user's own `verify` counts

    @cached_property
    def evidence(self) -> PairEvidence:
        plugin, vllm, matrix = self.plugin, self.vllm, self.matrix
        # Edited code and forks have the known faults of the releases that they were made from.
        release = plugin.release or plugin.fork_of or ""
        results = matrix.results(*self.releases)
        if results == Results() and self.trees:
            results = matrix.results(release, vllm.release or "")
        verifying = VERIFYING in os.environ
        counts_kept = self.with_kept and not verifying
        known = Knowledge(
            results=results._replace(runs={}) if verifying else results,
            as_recorded=self.as_recorded and results.trees == self.trees,
            native_results=self.native_results,
            shims=self.shims,
            row=matrix.pairs.get((plugin.release or "", vllm.release or "")),
            native=self.native,
            edited=any(install.release and not install.exact for install in (vllm, plugin)),
            needs_proof=not (self.native or verifying) and needs_proof(plugin, vllm, self.shims),
            kept=kept_results(plugin, vllm) if counts_kept else Results(),
            kept_with_folder=kept_results(plugin, vllm, self.local) if counts_kept and self.local else None,
        )
        return PairEvidence(known)

    @property
    def local(self) -> list[Entry]:
        """The shims that come from the user's folder."""
        return [entry for entry in self.shims if entry.local]

    @property
    def native_results(self) -> Results:
        """What is recorded of the plugin's native pair, unless this is that pair."""
        release = self.plugin.release or self.plugin.fork_of or ""
        return Results() if self.native else self.matrix.results(release, self.plugin.written_for or "")

    @property
    def limitations(self) -> tuple[Limitation, ...]:
        return self.evidence.limitations

    @property
    def status(self) -> PairStatus:
        return self.evidence.status

    @property
    def reason(self) -> str | None:
        return self.evidence.reason

    @property
    def broken(self) -> tuple[str, ...]:
        """The names of the features and models that are known not to work. Settings are left out."""
        listed = (each for each in self.limitations if each.is_fault and each.cause is not Cause.IGNORED)
        return tuple(
            dict.fromkeys(each.subject.name for each in listed if not isinstance(each.subject, Site))
        )

    @property
    def releases(self) -> tuple[str, str]:
        """The plugin's and vLLM's, as the matrix names them."""
        return self.plugin.key or str(self.plugin), self.vllm.key or str(self.vllm)

    @property
    def trees(self) -> dict[str, str | None]:
        """What a result on a commit rests on. Of two releases the matrix says it."""
        plugin, vllm = self.plugin, self.vllm
        facts = {
            "plugin": plugin.code,
            "vllm": vllm.code,
            "written_for": plugin.written_for,
            "pin": plugin.pin,
        }
        return {} if plugin.exact and vllm.exact else facts

    @property
    def name(self) -> str:
        return " on ".join(self.releases)

    @cached_property
    def features(self) -> dict[str, Outcome]:
        """The `outcome` of each feature on its first chip."""
        return {id: self.outcome(id, feature(id).chips[0]) for id in self.evidence.features}

    def record(self, id: str, chip: str) -> Record:
        """Return the record that holds for a feature on one chip."""
        evidence = self.evidence
        records = evidence.features if chip == feature(id).chips[0] else evidence.chips.get(chip, {})
        return records.get(id, NOT_RUN)

    def outcome(self, id: str, chip: str) -> Outcome:
        """Return why a launch that uses the feature on this chip is refused, or else what its run showed."""
        return self._outcome(Launch(features=[id], chip=chip), self.record(id, chip))

    @cached_property
    def supported(self) -> dict[str, dict[str, Record]]:
        """By data type, the record of each supported model, with the same kind of outcome as its result."""
        return {
            dtype: {
                name: record._replace(result=self._outcome(Launch(architectures=[name], dtype=dtype), record))
                for name, record in records.items()
            }
            for dtype, records in self.evidence.supported.items()
        }

    def _outcome(self, launch: Launch, record: Record) -> Outcome:
        faults = faults_of(self.limitations, launch)
        return _OUTCOMES.get(faults[0].cause, "refused") if faults else record.result

    @cached_property
    def alternatives(self) -> list[Assessment]:
        """The nearest pairs that work: one that keeps this plugin, and one that keeps this vLLM."""
        pairs = nearest_working(self.vllm, self.plugin, self.matrix)
        known = [(a, b) for a, b in pairs if a in self.matrix.plugins and b in self.matrix.vllm]
        return [_remembered(*pair, self.matrix) for pair in dict.fromkeys(known)]

    def __str__(self) -> str:
        return f"vllm-ascend {self.plugin} on vLLM {self.vllm}"


def assess(
    vllm: Install,
    plugin: Install,
    matrix: Matrix | None = None,
    catalogue: Sequence[Entry] | None = None,
    skip: Collection[str] = (),
) -> Assessment:
    matrix = matrix or load_matrix()
    choice = Selection(vllm, plugin, matrix)
    catalogue = load_catalogue(choice.may_need, skip) if catalogue is None else catalogue
    candidates = [
        entry for entry in catalogue if choice.may_need(entry.shim.span) and choice.plugin_needs(entry)
    ]
    selected = [entry for entry in candidates if choice.vllm_has(entry.shim)]
    if vllm.release and selected != [entry for entry in candidates if entry.shim.span.has_vllm(vllm.release)]:
        vllm = replace(vllm, release=None)  # the code contradicts the label

    shims = tuple(entry for entry in selected if as_id(entry.id) not in skip)
    if BUILT_IN in skip:
        shims = tuple(entry for entry in shims if not entry.built_in)
    complete = all(entry in shims for entry in selected if entry.built_in)
    as_recorded = bool(vllm.key and plugin.key) and complete
    believes = _believes(vllm, plugin, matrix)
    return Assessment(vllm, plugin, shims, believes, is_native(vllm, plugin), matrix, as_recorded)


def assess_releases(
    plugin: str, vllm: str, matrix: Matrix, catalogue: Sequence[Entry] | None = None
) -> Assessment:
    """From the matrix alone, with no release on disk."""
    own = matrix.plugins[plugin].vllm
    return assess(
        Install(Path("vllm"), vllm, vllm, None, True, "matrix"),
        Install(Path("vllm_ascend"), plugin, plugin, None, True, "matrix", written_for=own),
        matrix,
        catalogue,
    )


def _remembered(plugin: str, vllm: str, matrix: Matrix) -> Assessment:
    """Each cell of a matrix asks about its neighbours, so they are assessed once for each loaded matrix."""
    if (plugin, vllm) not in matrix.assessed:
        matrix.assessed[plugin, vllm] = assess_releases(plugin, vllm, matrix)
    found: Assessment = matrix.assessed[plugin, vllm]
    return found


def skipped() -> set[str]:
    return listed("ASCEND_COMPAT_SKIP")


def nearest_working(vllm: Install, plugin: Install, matrix: Matrix) -> list[tuple[str, str]]:
    """Return (plugin, vLLM) pairs that start: one that keeps this plugin, then one that keeps this vLLM."""
    pairs = [(str(plugin), plugin.written_for)] if plugin.written_for else []
    fitting = [name for name, release in matrix.plugins.items() if release.vllm == vllm.release]
    if not fitting:
        for name, release in matrix.pairs:
            if release == vllm.release and _remembered(name, release, matrix).features[BASIC] == "same":
                fitting.append(name)
    if fitting:
        pairs.append((max(fitting, key=Version), str(vllm)))
    return pairs


def _believes(vllm: Install, plugin: Install, matrix: Matrix) -> str | None:
    """A gate's other branch is written for vLLM main, so a patch release needs the plugin's own release's."""
    own = plugin.written_for
    if own and vllm.release and series(vllm.release, matrix) == series(own, matrix):
        return own
    return vllm.release
