"""Runs pairs of the matrix, and records each result as soon as it is known."""

from __future__ import annotations

import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from ascend_compat.declare.subjects import Launch
from ascend_compat.errors import CompatError
from ascend_compat.matrix.breaks import examine
from ascend_compat.matrix.record import Recorder, brief, record_facts
from ascend_compat.matrix.store import editing, find_row
from ascend_compat.resolve.catalogue import load_catalogue
from ascend_compat.resolve.features import BASIC, feature, feature_files
from ascend_compat.resolve.identify import identify
from ascend_compat.resolve.matrix import load_matrix
from ascend_compat.resolve.results import Record, results_file
from ascend_compat.sources import Source, obtain
from ascend_compat.support.admit import admit
from ascend_compat.support.assessment import Assessment, assess, assess_releases, skipped
from ascend_compat.verify.environment import environment
from ascend_compat.verify.rehearsal.sweep import added, sweep
from ascend_compat.verify.scenarios import Result, run_scenarios, unloadable_models


@dataclass
class Run:
    file: Path
    commits: Mapping[str, Source] = field(default_factory=dict)
    """The trees of the commits that may be run, by their keys."""
    results: dict[tuple[str, str], Result] = field(default_factory=dict)
    """By the pair's name and the feature's: what this run ran, as opposed to what it found recorded."""
    troubles: dict[tuple[str, str], str] = field(default_factory=dict)
    """Likewise, what could not be run or judged."""

    def __post_init__(self) -> None:
        if skipped():
            raise CompatError("a result must come from all of a pair's shims. Unset ASCEND_COMPAT_SKIP.")

    def pair(self, cell: Assessment, ids: Sequence[str], force: bool = False) -> None:
        """Run what has no current pass, `dense` first and the rest only if that passes. Then ask `check`."""
        for step in ([BASIC], [id for id in ids if id != BASIC]):
            pair = self.assess(*cell.releases)
            if _declared_broken(pair, BASIC) or (step != [BASIC] and not _passed(pair, BASIC)):
                break
            self._features(pair, [id for id in step if not _passed(pair, id) or (force and id in ids)])
        self.check(cell)

    def models(self, cell: Assessment, wanted: Sequence[str], force: bool = False) -> None:
        """Rehearse the architectures that the pair gains, or the `wanted` ones, where `dense` passes."""
        pair = self.assess(*cell.releases)
        if pair.native or not _passed(pair, BASIC):
            return
        try:
            env = environment(*map(self._side, pair.releases))
            names = added(env.vllm, obtain(_own(pair), "vllm"), env.plugin)
            if unknown := set(wanted) - set(names):
                raise CompatError(f"it gains no {', '.join(unknown)}, only {', '.join(names) or 'nothing'}.")
            passed = [name for name, record in pair.standing.gained.items() if record.result == "same"]
            recorder = Recorder.open(self.file.parent, pair)
            for name, record, log in sweep(
                env, [each for each in wanted or names if force or each not in passed]
            ):
                recorder.add_model(name, record)
                print(
                    f"{pair.name}: {name} {record.result}: {brief(record.note)}\n  log: {log}",
                    file=sys.stderr,
                )
        except CompatError as error:
            self._trouble(pair.name, "models", str(error))

    def check(self, cell: Assessment) -> None:
        """Record what `check` finds uncovered."""
        plugin, vllm = cell.releases
        pair = self.assess(plugin, vllm)
        if pair.standing.results.features and not pair.standing.stale:
            self._recorder(pair)  # notes the shims' bytes, which spares launches the parsing
        if pair.native or _declared_broken(pair, BASIC):
            return
        try:
            found = examine(self._side(plugin), _own(pair), self._side(vllm))
        except CompatError as error:
            self._trouble(cell.name, "check", str(error))
        else:
            record_facts(results_file(self.file.parent, *cell.releases), **found)

    def _recorder(self, pair: Assessment) -> Recorder:
        """Also records why each feature that the stand-in cannot show is not run."""
        recorder = Recorder.open(self.file.parent, pair)
        for id in feature_files():
            if (beyond := feature(id).beyond) and id not in pair.standing.results.features:
                recorder.add(id, Record("unproved", beyond, expected=False))
        return recorder

    def _features(self, pair: Assessment, ids: Sequence[str]) -> None:
        recorder = self._recorder(pair)
        if not pair.native and ids != [BASIC]:
            native = self._native(pair, ids)
            for id in [id for id in ids if not _passed(native, id)]:
                if id in native.standing.results.features:
                    recorder.add(
                        id, Record("unproved", "it does not pass on the native pair", expected=False)
                    )
            ids = [id for id in ids if _passed(native, id) and not _declared_broken(pair, id)]
        if not ids:
            return
        name = pair.name
        print(f"{name}: running {', '.join(ids)}", file=sys.stderr)
        try:
            env = environment(*map(self._side, pair.releases))
            for result in run_scenarios(env, ids):
                self._record(pair, recorder, result, str(env.stack))
            if ids == [BASIC] and env.stack and not pair.native and self.results.get((name, BASIC)):
                lost = unloadable_models(env) if env.stack.unmet and self.results[name, BASIC].passed else {}
                record_facts(
                    recorder.file,
                    unmet=env.stack.unmet,
                    models={key: brief(each) for key, each in lost.items()},
                )
        except CompatError as error:  # a failed download says nothing about the pair
            self._trouble(name, ids[0], str(error))

    def _record(self, pair: Assessment, recorder: Recorder, result: Result, stack: str) -> None:
        name, id = pair.name, result.name
        record = Record(result.result, result.error or result.detail or "", stack, result.shims)
        if not result.judged:  # that replaces no result
            self._trouble(name, id, record.note)
            return
        # A crash on the native pair is the stand-in's limit or the release's. So is the same on another vLLM.
        crashed = not result.passed and not result.wrong_output
        if crashed and (pair.native or (id == BASIC and not _passed(self._native(pair, [BASIC]), BASIC))):
            record = record._replace(result="unproved")
        recorder.add(id, record)
        if result.passed or not pair.native or id == BASIC or _passed(pair, id):
            self.results[name, id] = result
        outcome = (
            record.result if result.passed else f"{record.result}: {result.error}\n  full log: {result.log}"
        )
        print(f"{name}: {id} ({result.seconds:.0f} s) {outcome}", file=sys.stderr)

    def _native(self, pair: Assessment, ids: Sequence[str]) -> Assessment:
        """The plugin's native pair, after running those of `ids` that it has no result for."""
        plugin, own = pair.releases[0], _own(pair)
        native = self.assess(plugin, own)
        if missing := [id for id in ids if not _is_current(native, id)]:
            self._features(native, missing)
        return self.assess(plugin, own)

    def _trouble(self, pair: str, name: str, error: str) -> None:
        self.troubles[pair, name] = error
        print(f"{pair}: {name} could not be run: {error}", file=sys.stderr)

    def _side(self, key: str) -> str | Source:
        return self.commits.get(key, key)

    def assess(self, plugin: str, vllm: str) -> Assessment:
        """A pair of releases gets a row if it has none."""
        if plugin in self.commits or vllm in self.commits:
            matrix = load_matrix(self.file)
            theirs, ours = (
                identify((self.commits.get(key) or obtain(key, package)).package_dir, matrix)
                for key, package in ((vllm, "vllm"), (plugin, "vllm_ascend"))
            )
            pair = assess(theirs, ours, matrix, load_catalogue())
        else:
            with editing(self.file) as document:
                find_row(document, plugin, vllm)
            pair = assess_releases(plugin, vllm, load_matrix(self.file), load_catalogue())
        _ = pair.standing  # as it is now, before anything more is recorded
        return pair


def _own(pair: Assessment) -> str:
    if (own := pair.plugin.written_for or "") not in pair.matrix.vllm:
        raise CompatError(f"the matrix has no vLLM that {pair.plugin} was written for. Use `verify` instead.")
    return own


def _passed(pair: Assessment, id: str) -> bool:
    return pair.standing.features[id].result == "same"


def _is_current(pair: Assessment, id: str) -> bool:
    """Whether the feature has a result that is not stale."""
    return pair.standing.features[id] is pair.standing.results.features.get(id)


def _declared_broken(pair: Assessment, id: str) -> bool:
    """Whether a shim or a maintainer has ruled a feature out, so that running it would settle nothing."""
    refused = admit(pair.limitations, Launch(features=[id])).refused
    return any(each.evidence.source in ("shim", "matrix") for each in refused)
