"""Lays results from real cards, and those of the user's own `verify`, over a pair's recorded results."""

from __future__ import annotations

from collections.abc import Sequence

from ascend_compat.resolve.features import feature, feature_files
from ascend_compat.resolve.loading import Entry
from ascend_compat.resolve.results import FAULTS, Record, Records, Results
from ascend_compat.support.staleness import Changes

_OWN = "your own `verify` found: "


def with_own_results(results: Results, kept: Results, shims: Sequence[Entry], as_recorded: bool) -> Results:
    """Faults always count, and passes while they are current. A card's fault outranks the stand-in's pass."""
    recorded = results
    if kept.features or kept.chips or kept.runs:
        changes = Changes(kept, shims)
        chips = {
            chip: {**results.chips.get(chip, {}), **_holding(records, changes, _OWN)}
            for chip, records in kept.chips.items()
        }
        results = results._replace(
            features={**results.features, **_holding(kept.features, changes, _OWN)},
            chips={**results.chips, **chips},
            runs={**results.runs, **_holding(kept.runs, changes, _OWN)},
        )
    for source, who in ((recorded, ""), (kept, _OWN)):
        for chip, records in source.cards.items():
            for name, record in _holding(records, Changes(source, shims), f"{who}on {chip} cards, ").items():
                if record.result in FAULTS or source is kept or as_recorded:
                    results = _with_a_cards(results, chip, name, record)
    return results


def _holding(records: Records, changes: Changes, prefix: str) -> Records:
    return {
        name: record._replace(by_user=True, note=prefix + record.note)
        for name, record in records.items()
        if record.result in FAULTS or not changes.since(record)
    }


def _with_a_cards(results: Results, chip: str, name: str, record: Record) -> Results:
    if record.architecture:
        return results._replace(runs=_with(results.runs, name, record))
    if name not in feature_files():
        return results
    if chip == feature(name).chips[0]:
        return results._replace(features=_with(results.features, name, record))
    return results._replace(chips={**results.chips, chip: _with(results.chips.get(chip, {}), name, record)})


def _with(records: Records, name: str, record: Record) -> Records:
    """A card's pass compares only output, so it lifts a crash of the stand-in's, but no other fault."""
    known = records.get(name)
    if record.result == "same" and known and known.result in ("differs", "refused") and not known.by_user:
        return records
    return {**records, name: record}
