"""Derives what is known of a pair, from its results, its shims and what people have written of it."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Literal, NamedTuple

from ascend_compat.resolve.features import BASIC, feature_files
from ascend_compat.resolve.loading import Entry
from ascend_compat.resolve.matrix import Pair
from ascend_compat.resolve.results import Record, Results
from ascend_compat.support.staleness import stale
from ascend_compat.switches import as_id

Status = Literal["native", "bridged", "partial", "unverified", "unsupported"]
BROKEN = ("differs", "fails", "refused")
_STALE = Record("unproved", "its shims have changed since it was run")
_OPTIONAL = "v2-runner"  # where it is the default, refusing it refuses the basic feature too


class Standing(NamedTuple):
    status: Status
    features: Mapping[str, Record]
    """Every feature."""
    reason: str | None = None
    """Why the pair does not pass."""
    broken: tuple[str, ...] = ()
    stale: tuple[str, ...] = ()
    """The shims whose change has outdated a result."""
    results: Results = Results()
    gained: Mapping[str, Record] = {}


def derive(results: Results, shims: Sequence[Entry], written: Pair | None, native: bool) -> Standing:
    outdated = stale(results, shims)
    features = {id: Record("unproved", "not run") for id in feature_files()}
    features |= {
        id: _STALE if id in outdated else each for id, each in results.features.items() if id in features
    }
    gained = {name: _STALE if name in outdated else each for name, each in results.gained.items()}
    changed = tuple(sorted({shim for causes in outdated.values() for shim in causes}))
    fatal = next((entry.shim.unsupported for entry in shims if entry.shim.unsupported), None)
    if native and not fatal:
        return Standing("native", features, stale=changed, results=results)

    for id, finding in (results.open or {}).items():
        if id in features and features[id].result == "unproved":
            features[id] = Record(
                "refused", f"no shim covers this break: {finding}", expected=features[id].expected
            )
    by_hand = written.broken if written else ()
    declared = {
        name: f"shim {entry.id}: {entry.summary}"
        for entry in shims
        for name in entry.shim.broken
        if isinstance(name, str)
    }
    declared |= dict.fromkeys(by_hand, (written and written.reason) or "the matrix lists it as broken")
    for name, why in {**declared, **({BASIC: fatal} if fatal else {})}.items():
        if (id := as_id(name)) in features:
            features[id] = Record("refused", why, expected=features[id].expected)

    named = set(map(as_id, declared))
    lost = [id for id, record in features.items() if record.result in BROKEN and id not in named]
    broken = tuple(dict.fromkeys([*declared, *lost, *(results.open or ()), *results.models]))
    status, reason = _status(features, results, bool(by_hand))
    return Standing(
        status, features, fatal or (written and written.reason) or reason, broken, changed, results, gained
    )


def _status(features: Mapping[str, Record], results: Results, objection: bool) -> tuple[Status, str | None]:
    basic = features[BASIC]
    if basic.result in BROKEN:
        return "unsupported", f"{BASIC}: {basic.note}"
    if basic.result != "same":
        return "unverified", "never run" if BASIC not in results.features else f"{BASIC}: {basic.note}"
    short = {
        id: record
        for id, record in features.items()
        if record.expected and record.result != "same" and (id, record.result) != (_OPTIONAL, "refused")
    }
    if failed := [f"{id}: {record.note}" for id, record in short.items() if record.result in BROKEN]:
        return "partial", failed[0]
    if short:
        return (
            "partial",
            f"{len(short)} of its features {'has' if len(short) == 1 else 'have'} not been proved",
        )
    if results.open is None:
        return "partial", "`check` has not been run on it"
    if results.open or results.models or objection:
        return "partial", "not every break is bridged"
    return "bridged", None
