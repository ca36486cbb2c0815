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
from ascend_compat.resolve.results import FAULTS, Record, Results, read_results, results_file
from ascend_compat.support.assessment import Assessment
from ascend_compat.support.staleness import digests, stale

_NOTE_LENGTH = 300


@dataclass(frozen=True)
class Recorder:
    """Made before the launch, so that a shim edited during it leaves the result stale."""

    file: Path
    shims: Mapping[str, str]
    source: str

    @classmethod
    def open(cls, folder: Path, pair: Assessment) -> Recorder:
        """Drops the results that are stale, since the file then names the shims of today."""
        file = results_file(folder, *pair.releases)
        shims = [entry for entry in pair.shims if entry.built_in]
        recorder = cls(file, digests(shims), fingerprint(shims))
        with locked(file) as results:
            outdated = stale(results, shims)
            kept, gained = (
                {id: record for id, record in records.items() if id not in outdated}
                for records in (results.features, results.gained)
            )
            results = (
                results._replace(features=kept, gained=gained) if results.trees == pair.trees else Results()
            )
            write_results(
                file, results._replace(shims=recorder.shims, source=recorder.source, trees=pair.trees)
            )
        return recorder

    def add(self, id: str, record: Record) -> None:
        with locked(self.file) as results:
            # A pass counts only where an engine starts, and only under one set of shims.
            if (id == BASIC and record.result in FAULTS) or results.shims != self.shims:
                results = results._replace(features=_faults(results.features), gained=_faults(results.gained))
            features = _with(results.features, id, record)
            write_results(
                self.file, results._replace(features=features, shims=self.shims, source=self.source)
            )

    def add_model(self, name: str, record: Record) -> None:
        with locked(self.file) as results:
            if results.shims == self.shims:
                write_results(self.file, results._replace(gained=_with(results.gained, name, record)))


def _faults(records: Mapping[str, Record]) -> dict[str, Record]:
    return {name: record for name, record in records.items() if record.result in FAULTS}


def _with(records: Mapping[str, Record], name: str, record: Record) -> Mapping[str, Record]:
    """A run that proves nothing does not replace a known fault."""
    if record.result == "unproved" and name in _faults(records):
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
