"""Derives a pair's limitations and status from its results, its shims and what people have written of it."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Literal, NamedTuple

from ascend_compat.declare.subjects import WHEEL_CHIP, Chip, Launch, Uses
from ascend_compat.resolve.features import BASIC, feature_files
from ascend_compat.resolve.loading import Entry
from ascend_compat.resolve.matrix import Pair
from ascend_compat.resolve.results import FAULTS, Record, Records, Results
from ascend_compat.support import sources
from ascend_compat.support.admit import faults_of
from ascend_compat.support.limitation import Cause, Limitation
from ascend_compat.support.own_results import with_own_results
from ascend_compat.support.proof import Proofs
from ascend_compat.support.staleness import Changes

PairStatus = Literal["native", "bridged", "partial", "unverified", "unsupported"]
NOT_RUN = Record("unproved", "it has not been run")
_WORST_FIRST = ("differs", "fails", "refused", "unproved", "same")
_OPTIONAL = "v2-runner"  # where it is the default, refusing it refuses the basic feature too


class Knowledge(NamedTuple):
    """All that has been recorded or declared about a pair."""

    results: Results
    as_recorded: bool
    """False if the code has been edited or a shim is skipped. Faults then still count, but passes do not."""
    native_results: Results
    shims: Sequence[Entry]
    row: Pair | None
    native: bool
    edited: bool
    needs_proof: bool
    """Whether a launch is refused for what is not proved."""
    kept: Results
    """What the user's own `verify` has found on this very code."""
    kept_with_folder: Results | None
    """The same, with the very shims that the user's folder now adds."""


class PairEvidence:
    """What holds for a pair today. A native pair's launch asks only for its faults, which need no digest."""

    def __init__(self, known: Knowledge) -> None:
        self._ours = [entry for entry in known.shims if entry.built_in]
        whole = with_own_results(known.results, known.kept, self._ours, known.as_recorded)
        if known.kept_with_folder:
            whole = with_own_results(whole._replace(cards={}), known.kept_with_folder, self._ours, False)
        self._known = known = known._replace(results=whole)
        self.results = known.results if known.as_recorded else Results()
        self.changes = Changes(self.results, self._ours)
        limitations = [*sources.from_shims(self._ours), *sources.from_matrix(known.row), *self._from_runs()]
        self.status, self.reason = self._status(limitations)
        """`reason` says why the pair is neither native nor bridged."""
        if known.needs_proof:
            limitations = list(Proofs(known.results, self._holding).required(limitations))
        # Another package's shim may add a refusal. It has no say in the status.
        limitations += sources.from_shims(entry for entry in known.shims if not entry.built_in)
        self.limitations = tuple(limitations)

    @cached_property
    def features(self) -> Records:
        """The record that holds for each feature, on its first chip."""
        recorded = self._known.results.features
        return {id: self._holding(recorded[id]) if id in recorded else NOT_RUN for id in feature_files()}

    @cached_property
    def chips(self) -> Mapping[str, Records]:
        """The same for the features that were run on further chips, by chip."""
        return {
            chip: {id: self._holding(record) for id, record in records.items() if id in feature_files()}
            for chip, records in self._known.results.chips.items()
        }

    @cached_property
    def gained(self) -> Records:
        return {name: self._holding(record) for name, record in self._known.results.gained.items()}

    @cached_property
    def supported(self) -> Mapping[str, Records]:
        return {
            dtype: {name: self._holding(record) for name, record in records.items()}
            for dtype, records in self._known.results.supported.items()
        }

    @cached_property
    def runs(self) -> Records:
        return {name: self._holding(record) for name, record in self._known.results.runs.items()}

    @cached_property
    def deployments(self) -> Records:
        """For each of the plugin's deployments, the record of the run that came off worst."""
        worst = {}
        for name, deployed in self._known.results.deployments.items():
            records = [self.runs.get(run, NOT_RUN) for run in deployed.runs]
            default = Record("unproved", deployed.reason)
            worst[name] = min(records, key=lambda record: _WORST_FIRST.index(record.result), default=default)
        return worst

    @cached_property
    def stale(self) -> tuple[str, ...]:
        """The shims, parts and files whose change has outdated a pass."""
        tables = (self.features, self.gained, self.runs, *self.chips.values(), *self.supported.values())
        stale = (record for records in tables for record in records.values() if record.result not in FAULTS)
        return tuple(sorted({name for record in stale for name in record.outdated_by}))

    def _holding(self, record: Record) -> Record:
        """A fault always holds, and only a new pass replaces it. A pass holds until something changes."""
        if record.result in FAULTS or record.by_user:
            return record
        if not self._known.as_recorded:
            return NOT_RUN
        if record.result != "same":
            return record._replace(outdated_by=()) if record.outdated_by else record
        if changed := tuple(sorted(self.changes.since(record))):
            return Record("unproved", "ascend-compat has changed since it was run", outdated_by=changed)
        return record

    def _from_runs(self) -> list[Limitation]:
        known, results = self._known, self._known.results
        models = [*sources.from_supported(results), *sources.from_runs(results.runs)]
        if not known.native:
            return [
                *sources.from_features(self.features, self.chips),
                *sources.from_native_pair(known.native_results, results),
                *sources.from_check(results),
                *sources.from_models(results, self.gained),
                *models,
            ]
        # A native pair needs no proof, unless its code has been edited.
        tables = (results.features, *results.chips.values())
        ids = {id for records in tables for id, record in records.items() if record.result in FAULTS}
        ids = (ids | {BASIC} if known.edited else ids) & feature_files().keys()

        def chosen(records: Records) -> Records:
            return {id: self._holding(record) for id, record in records.items() if id in ids}

        found = sources.from_features(
            chosen({BASIC: NOT_RUN, **results.features}),
            {chip: chosen(records) for chip, records in results.chips.items()},
        )
        return [each for each in found if each.is_fault or (known.edited and _is_basic(each))] + models

    def _status(self, limitations: Sequence[Limitation]) -> tuple[PairStatus, str | None]:
        known = self._known
        if fatal := faults_of(limitations, Launch(features=[BASIC], chip=WHEEL_CHIP)):
            evidence = fatal[0].evidence
            return "unsupported", f"{BASIC}: {evidence.text}" if evidence.source == "run" else evidence.text
        if known.native and not known.edited:
            return "native", None
        written, basic = known.row.reason if known.row else None, self.features[BASIC]
        if basic.result != "same":
            return "unverified", written or ("never run" if basic is NOT_RUN else f"{BASIC}: {basic.note}")
        if reason := self._shortfall(limitations):
            return "partial", written or reason
        return "bridged", written

    def _shortfall(self, limitations: Sequence[Limitation]) -> str | None:
        """Return the first way in which the pair falls short of its native pair."""
        known, tables = self._known, (self.features, *self.chips.values())
        records = [(id, record) for each in tables for id, record in each.items() if record.expected]
        expected = {id for id, _ in records}
        for each in limitations:
            subject, *chips = each.subject.parts
            of_a_feature = isinstance(subject, Uses) and all(isinstance(part, Chip) for part in chips)
            if each.is_fault and of_a_feature and subject.id in expected:
                if (subject.id, each.cause) != (_OPTIONAL, Cause.NOT_BRIDGED):
                    return f"{each.subject.name if chips else subject.id}: {each.evidence.text}"
                expected.remove(subject.id)
        if unproved := {id for id, record in records if id in expected and record.result != "same"}:
            return (
                f"{len(unproved)} of its features {'has' if len(unproved) == 1 else 'have'} not been proved"
            )
        faulty = {
            name for name, record in known.results.runs.items() if record.result in ("differs", "fails")
        }
        if count := sum(not faulty.isdisjoint(each.runs) for each in known.results.deployments.values()):
            return f"{count} of the plugin's deployments did not pass"
        if known.results.open is None:
            return "`check` has not been run on it"
        if known.results.open or known.results.models or (known.row and known.row.broken):
            return "not every break is bridged"
        return None


def _is_basic(limitation: Limitation) -> bool:
    return limitation.subject == Uses(BASIC)
