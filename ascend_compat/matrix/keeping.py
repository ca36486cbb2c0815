"""Keeps what a user's `verify` finds, so that it counts at the next launch, and exports what cards found."""

from __future__ import annotations

import re
from pathlib import Path

from ascend_compat.errors import CompatError
from ascend_compat.matrix.basis import Basis, record_of
from ascend_compat.matrix.record import Recorder
from ascend_compat.redaction import redacted
from ascend_compat.resolve.features import feature
from ascend_compat.resolve.identify import identify
from ascend_compat.resolve.kept import kept_file, kept_results
from ascend_compat.resolve.results import FAULTS, Record, results_file
from ascend_compat.support.assessment import Assessment, assess
from ascend_compat.support.staleness import Changes
from ascend_compat.verify.environment import Environment
from ascend_compat.verify.rehearsal.run import Rehearsed
from ascend_compat.verify.result import Result


class Keeper:
    """Made before the launches. It keeps a pass, and a failure that is the pair's and not the machine's."""

    def __init__(self, env: Environment) -> None:
        self._pair = pair = assess(identify(env.vllm.package_dir), identify(env.plugin.package_dir))
        self._env, self._basis = env, Basis()
        self._recorder = Recorder.of_file(kept_file(pair.plugin, pair.vllm, pair.local), pair)
        self.file = self._recorder.file

    def scenario(self, result: Result, chip: str | None) -> bool:
        """Return whether the result was kept. `chip` is the one that the stand-in was asked to play."""
        if not self._is_evidence(result):
            return False
        record = record_of(result, self._env)._replace(code=self._basis.of_feature(result))
        if self._env.machine:
            return self._from_cards(result.name, record)
        further = chip if chip in feature(result.name).chips[1:] else None
        self._recorder.add(result.name, _without_secrets(record), further)
        return True

    def command(self, result: Rehearsed) -> bool:
        """The same for a command. It replaces the last one with that architecture, chip and features."""
        has_witness = result.wrong_output or result.try_instead  # a reference ran the same command
        if not (result.passed or (result.result in ("differs", "fails") and has_witness)):
            return False
        record = self._basis.record_of_run(result, self._env)
        name = " ".join([record.architecture, record.chip, *record.features])
        if self._env.machine:
            return self._from_cards(name, record)
        self._recorder.add_run(name, _without_secrets(record))
        return True

    def _from_cards(self, name: str, record: Record) -> bool:
        """A native pair works without us, so a failure of our tiny models must not get it refused."""
        if self._pair.native and record.result in FAULTS:
            return False
        record = record._replace(code=f"{record.code} {self._basis.of_cards()}")
        self._recorder.add_from_cards(str(self._env.chip), {name: _without_secrets(record)})
        return True

    def _is_evidence(self, result: Result) -> bool:
        """A crash is the pair's fault only if the native pair is known to run the same scenario."""
        if result.passed or result.wrong_output:
            return True
        native = self._pair.native_results.features.get(result.name)
        return result.result in ("differs", "fails") and bool(native and native.result == "same")


def _without_secrets(record: Record) -> Record:
    return record._replace(note=redacted(record.note))


def export(pair: Assessment, clone: Path) -> tuple[Path, int]:
    """Add what this user's cards found to a clone's results. Return the file, and the number of records."""
    if not (pair.plugin.exact and pair.vllm.exact):
        raise CompatError(
            f"only results of unedited releases can be exported, and {pair} is not such a pair."
        )
    if not (clone / "version_matrix.yaml").is_file():
        raise CompatError(f"{clone} has no version_matrix.yaml. Give --export a clone of ascend-compat.")
    kept = kept_results(pair.plugin, pair.vllm)
    changes = Changes(kept, [entry for entry in pair.shims if entry.built_in])
    tables = {
        chip: {name: _anonymous(each) for name, each in records.items() if not changes.since(each)}
        for chip, records in kept.cards.items()
    }
    if not any(tables.values()):
        raise CompatError(
            f"there is no current result from cards for {pair}. Run `verify --device npu` first."
        )
    recorder = Recorder.of_file(results_file(clone, *pair.releases), pair)
    for chip, records in tables.items():
        recorder.add_from_cards(chip, records)
    return recorder.file, sum(map(len, tables.values()))


def _anonymous(record: Record) -> Record:
    """An error may quote anything of the machine or the model, so only its class is shared."""
    if record.result == "same":  # the note of a pass has only our own words and counts
        return record
    errors = re.findall(r"\w+(?:Error|Exception)\b", record.note)
    return record._replace(
        note="wrong output" if record.result == "differs" else next(iter(errors), "a crash")
    )
