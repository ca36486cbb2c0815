"""Writes a pair's results. Each call reads its file afresh, under a lock."""

from __future__ import annotations

import re
import textwrap
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from filelock import FileLock

from ascend_compat.matrix.store import write_results
from ascend_compat.resolve.catalogue import fingerprint
from ascend_compat.resolve.features import BASIC
from ascend_compat.resolve.results import (
    FAULTS,
    Deployed,
    Record,
    Records,
    Results,
    read_results,
    results_file,
)
from ascend_compat.support.assessment import Assessment
from ascend_compat.support.staleness import ShimChanges, digests

_NOTE_LENGTH = 300


@dataclass(frozen=True)
class Recorder:
    """Made before the launch, so that a shim edited during it leaves the result stale."""

    file: Path
    shims: Mapping[str, str]
    source: str

    @classmethod
    def open(cls, folder: Path, pair: Assessment) -> Recorder:
        """The file then names the shims of today, so each record notes those that have outdated it."""
        recorder = cls.of_file(results_file(folder, *pair.releases), pair)
        with locked(recorder.file) as results:
            results = results if results.trees == pair.trees else Results(trees=pair.trees)
            write_results(recorder.file, recorder._with_these_shims(results))
        return recorder

    @classmethod
    def of_file(cls, file: Path, pair: Assessment) -> Recorder:
        """Nothing is written until a record is added."""
        shims = [entry for entry in pair.shims if entry.built_in]
        return cls(file, digests(shims), fingerprint(shims))

    def add(self, id: str, record: Record, chip: str | None = None) -> None:
        """Record a feature. `chip` is None for its first chip."""
        with self._editing() as results:
            # A pass counts only where an engine starts.
            stops = id == BASIC and record.result in FAULTS
            if chip:
                records = results.chips.get(chip, {})
                records = (
                    {name: _outdated(each, {BASIC}) for name, each in records.items()} if stops else records
                )
                results = results._replace(chips={**results.chips, chip: _with(records, id, record)})
            else:
                results = (
                    results.with_each_record(lambda each: _outdated(each, {BASIC})) if stops else results
                )
                results = results._replace(features=_with(results.features, id, record))
            write_results(self.file, results)

    def add_model(self, name: str, record: Record, dtype: str | None = None) -> None:
        """Record a model that the pair gains or, with a `dtype`, one that the plugin supports."""
        with self._editing() as results:
            if dtype:
                records = _with(results.supported.get(dtype, {}), name, record)
                results = results._replace(supported={**results.supported, dtype: records})
            else:
                results = results._replace(gained=_with(results.gained, name, record))
            write_results(self.file, results)

    def list_deployments(self, deployments: Mapping[str, Deployed]) -> None:
        """Record the plugin's deployments, and drop the runs that none of them needs any more."""
        needed = {name for each in deployments.values() for name in each.runs}
        with self._editing() as results:
            runs = {name: record for name, record in results.runs.items() if name in needed}
            write_results(self.file, results._replace(deployments=deployments, runs=runs))

    def add_run(self, name: str, record: Record) -> None:
        """Record the run of a whole command."""
        with self._editing() as results:
            write_results(self.file, results._replace(runs=_with(results.runs, name, record)))

    def add_from_cards(self, chip: str, records: Records) -> None:
        """Record features or whole commands that were run on real cards."""
        with self._editing() as results:
            known = results.cards.get(chip, {})
            for name, record in records.items():
                known = _with(known, name, record)
            write_results(self.file, results._replace(cards={**results.cards, chip: known}))

    @contextmanager
    def _editing(self) -> Iterator[Results]:
        """Another run may have written meanwhile, with other shims."""
        with locked(self.file) as results:
            yield self._with_these_shims(results)

    def _with_these_shims(self, results: Results) -> Results:
        changes = ShimChanges(results.shims, self.shims)
        results = results.with_each_record(lambda record: _outdated(record, changes.affecting(record)))
        return results._replace(shims=self.shims, source=self.source)


def _outdated(record: Record, causes: set[str]) -> Record:
    """What was not run on the pair has nothing to outdate."""
    if not record.expected:
        return record
    return record._replace(outdated_by=tuple(sorted({*record.outdated_by, *causes})))


def _with(records: Records, name: str, record: Record) -> Records:
    """A run that proves nothing does not replace a known fault."""
    if record.result == "unproved" and name in records and records[name].result in FAULTS:
        return records
    return {**records, name: record._replace(note=brief(record.note))}


def record_facts(file: Path, **facts: Any) -> None:
    """What does not rest on a launch."""
    with locked(file) as results:
        write_results(file, results._replace(**facts))


@contextmanager
def locked(file: Path) -> Iterator[Results]:
    file.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(file.with_suffix(".lock")):
        yield read_results(file) or Results()


def brief(error: str) -> str:
    """The first line, without the paths of the machine that ran it."""
    line = error.strip().partition("\n")[0]
    line = re.sub(
        r"(?<![\w/.:])/(?:[^\s/'\"()]+/)+?(?=(?:vllm|vllm_ascend|shims|transformers)/|[^\s/]*(?:\s|$))",
        "",
        line,
    )
    if len(line) <= _NOTE_LENGTH:
        return line
    sentences = line[:_NOTE_LENGTH].rpartition(". ")[0]
    return f"{sentences}." if sentences else textwrap.shorten(line, _NOTE_LENGTH, placeholder="...")
