"""Derives a pair's limitations and status from its results, its shims and what people have written of it."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from typing import Literal, NamedTuple

from ascend_compat.declare.subjects import Launch, Uses
from ascend_compat.resolve.features import BASIC, feature_files
from ascend_compat.resolve.loading import Entry
from ascend_compat.resolve.matrix import Pair
from ascend_compat.resolve.results import FAULTS, Record, Results
from ascend_compat.support import sources
from ascend_compat.support.admit import admit
from ascend_compat.support.limitation import Cause, Limitation
from ascend_compat.support.staleness import stale

Status = Literal["native", "bridged", "partial", "unverified", "unsupported"]
_NOT_RUN = Record("unproved", "it has not been run")
_STALE = Record("unproved", "its shims have changed since it was run")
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


class Standing(NamedTuple):
    """What holds for a pair today."""

    status: Status
    reason: str | None
    """Why the pair is neither native nor bridged."""
    limitations: tuple[Limitation, ...]
    features: Mapping[str, Record]
    """The record that holds for each feature."""
    gained: Mapping[str, Record]
    stale: tuple[str, ...]
    """The shims whose change has outdated a result."""
    results: Results


def derive(known: Knowledge) -> Standing:
    results = known.results
    ours = [entry for entry in known.shims if entry.built_in]
    outdated = stale(results, ours) if known.as_recorded else {}
    replaced: Collection[str] = outdated if known.as_recorded else {*results.features, *results.gained}
    placeholder = _STALE if known.as_recorded else _NOT_RUN

    def current(name: str, record: Record) -> Record:
        return placeholder if name in replaced and record.result not in FAULTS else record

    features = {id: current(id, results.features.get(id, _NOT_RUN)) for id in feature_files()}
    gained = {name: current(name, record) for name, record in results.gained.items()}
    limitations = [
        *sources.from_shims(ours),
        *sources.from_matrix(known.row),
        *sources.from_features(features),
    ]
    if known.native:  # it needs no proof, unless its code has been edited
        limitations = [each for each in limitations if each.is_fault or (known.edited and _is_basic(each))]
    else:
        limitations += sources.from_native_pair(known.native_results, results)
        limitations += sources.from_check(results)
        limitations += sources.from_models(results, gained)
    status, reason = _status(known, features, limitations)

    # Another package's shim may add a refusal. It has no say in the status.
    limitations += sources.from_shims(entry for entry in known.shims if not entry.built_in)
    changed = tuple(sorted({shim for causes in outdated.values() for shim in causes}))
    recorded = results if known.as_recorded else Results()
    return Standing(status, reason, tuple(limitations), features, gained, changed, recorded)


def _is_basic(limitation: Limitation) -> bool:
    return limitation.subject == Uses(BASIC)


def _status(
    known: Knowledge, features: Mapping[str, Record], limitations: Sequence[Limitation]
) -> tuple[Status, str | None]:
    if fatal := admit(limitations, Launch(features=[BASIC])).refused:
        evidence = fatal[0].evidence
        return "unsupported", f"{BASIC}: {evidence.text}" if evidence.source == "run" else evidence.text
    if known.native and not known.edited:
        return "native", None
    written = known.row.reason if known.row else None
    if features[BASIC].result != "same":
        never = features[BASIC] is _NOT_RUN
        return "unverified", written or ("never run" if never else f"{BASIC}: {features[BASIC].note}")
    if reason := _shortfall(known, features, limitations):
        return "partial", written or reason
    return "bridged", written


def _shortfall(
    known: Knowledge, features: Mapping[str, Record], limitations: Sequence[Limitation]
) -> str | None:
    """Return the first way in which the pair falls short of its native pair."""
    expected = {id for id, record in features.items() if record.expected}
    for each in limitations:
        if each.is_fault and isinstance(each.subject, Uses) and (id := each.subject.feature) in expected:
            if (id, each.cause) != (_OPTIONAL, Cause.NOT_BRIDGED):
                return f"{id}: {each.evidence.text}"
            expected.remove(id)
    if unproved := [id for id in expected if features[id].result != "same"]:
        return f"{len(unproved)} of its features {'has' if len(unproved) == 1 else 'have'} not been proved"
    if known.results.open is None:
        return "`check` has not been run on it"
    if known.results.open or known.results.models or (known.row and known.row.broken):
        return "not every break is bridged"
    return None
