"""Keeps what a user's `verify` finds, so that it counts at the next launch."""

from __future__ import annotations

from ascend_compat.declare.subjects import WHEEL_CHIP
from ascend_compat.matrix.basis import Basis, record_of
from ascend_compat.matrix.record import Recorder
from ascend_compat.redaction import redacted
from ascend_compat.resolve import chips
from ascend_compat.resolve.features import feature
from ascend_compat.resolve.identify import identify
from ascend_compat.resolve.kept import kept_file
from ascend_compat.resolve.results import Record
from ascend_compat.support.assessment import assess
from ascend_compat.verify.environment import Environment
from ascend_compat.verify.rehearsal.run import Rehearsed
from ascend_compat.verify.result import Result


class Keeper:
    """Made before the launches. It keeps a pass, and a failure that is the pair's and not the machine's."""

    def __init__(self, env: Environment) -> None:
        self._pair = pair = assess(identify(env.vllm.package_dir), identify(env.plugin.package_dir))
        self._env, self._basis = env, Basis()
        self._recorder = Recorder.of_file(kept_file(pair.plugin, pair.vllm), pair)
        self.file = self._recorder.file

    def scenario(self, result: Result, chip: str | None) -> bool:
        """Return whether the result was kept. `chip` is the one that was asked for."""
        if not self._is_evidence(result):
            return False
        if self._env.device == "npu":
            chip = chips.of_build(self._env.plugin.package_dir) or WHEEL_CHIP
        record = record_of(result, self._env)._replace(code=self._basis.of_feature(result))
        further = chip if chip in feature(result.name).chips[1:] else None
        self._recorder.add(result.name, _without_secrets(record), further)
        return True

    def command(self, result: Rehearsed) -> bool:
        """The same for a rehearsal. It replaces the last one with that architecture, chip and features."""
        has_witness = result.wrong_output or result.try_instead  # a reference ran the same command
        if not (result.passed or (result.result in ("differs", "fails") and has_witness)):
            return False
        record = self._basis.record_of_run(result, self._env)
        name = " ".join([record.architecture, record.chip, *record.features])
        self._recorder.add_run(name, _without_secrets(record))
        return True

    def _is_evidence(self, result: Result) -> bool:
        """A crash is the pair's fault only if the native pair is known to run the same scenario."""
        if result.passed or result.wrong_output:
            return True
        native = self._pair.native_results.features.get(result.name)
        return result.result in ("differs", "fails") and bool(native and native.result == "same")


def _without_secrets(record: Record) -> Record:
    return record._replace(note=redacted(record.note))
