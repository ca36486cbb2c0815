"""Writes a pair's results. Each call reads its file afresh, under a lock."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from filelock import FileLock

from ascend_compat.matrix.store import write_results
from ascend_compat.resolve.catalogue import fingerprint
from ascend_compat.resolve.features import BASIC
from ascend_compat.resolve.results import Record, Results, read_results, results_file
from ascend_compat.support.assessment import Assessment
from ascend_compat.support.staleness import digests, stale
from ascend_compat.support.standing import BROKEN

_NOTE_LENGTH = 200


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
        recorder = cls(file, digests(pair.shims), fingerprint(pair.shims))
        with locked(file) as results:
            outdated = stale(results, pair.shims)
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
            # The rest counts only where an engine starts, and only under one set of shims.
            void = (id == BASIC and record.result in BROKEN) or results.shims != self.shims
            features = {**({} if void else results.features), id: record._replace(note=brief(record.note))}
            write_results(
                self.file,
                results._replace(
                    features=features,
                    gained={} if void else results.gained,
                    shims=self.shims,
                    source=self.source,
                ),
            )

    def add_model(self, name: str, record: Record) -> None:
        with locked(self.file) as results:
            if results.shims == self.shims:
                gained = {**results.gained, name: record._replace(note=brief(record.note))}
                write_results(self.file, results._replace(gained=gained))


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
    return line if len(line) <= _NOTE_LENGTH else line[: _NOTE_LENGTH - 3] + "..."
