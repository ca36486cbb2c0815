"""Runs pairs of the matrix, and records each result as soon as it is known."""

from __future__ import annotations

import sys
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import product
from pathlib import Path

from ascend_compat.declare.feature import Chip
from ascend_compat.declare.subjects import Launch
from ascend_compat.errors import CompatError
from ascend_compat.matrix.basis import Basis, record_of, with_calls
from ascend_compat.matrix.breaks import examine
from ascend_compat.matrix.deploying import Deploying, chosen
from ascend_compat.matrix.record import Recorder, brief, record_facts
from ascend_compat.matrix.store import editing, find_row
from ascend_compat.resolve.catalogue import load_catalogue
from ascend_compat.resolve.features import BASIC, feature, feature_files
from ascend_compat.resolve.identify import identify
from ascend_compat.resolve.matrix import load_matrix
from ascend_compat.resolve.results import Record, results_file
from ascend_compat.sources import Source, obtain
from ascend_compat.support.admit import faults_of
from ascend_compat.support.assessment import Assessment, assess, assess_releases, skipped
from ascend_compat.switches import FOLDER, shims_folder
from ascend_compat.verify.deployments.files import deployments_of
from ascend_compat.verify.environment import environment
from ascend_compat.verify.rehearsal.supported import DTYPES, supported_by
from ascend_compat.verify.rehearsal.sweep import Swept, added, sweep, sweep_supported
from ascend_compat.verify.result import Result
from ascend_compat.verify.scenarios import run_scenarios, unloadable_models


@dataclass
class MatrixRun:
    file: Path
    commits: Mapping[str, Source] = field(default_factory=dict)
    """The trees of the commits that may be run, by their keys."""
    chip: Chip | None = None
    """The chip on which to run each feature that lists it. None leaves each on its first chip."""
    results: dict[tuple[str, str], Result] = field(default_factory=dict)
    """By the pair's name and the feature's: what this run ran, as opposed to what it found recorded."""
    troubles: dict[tuple[str, str], str] = field(default_factory=dict)
    """Likewise, what could not be run or judged."""
    faulty_deployments: bool = False

    def __post_init__(self) -> None:
        if skipped():
            raise CompatError("a result must come from all of a pair's shims. Unset ASCEND_COMPAT_SKIP.")
        if shims_folder():
            raise CompatError(f"a result must come from the project's shims alone. Unset {FOLDER}.")

    def pair(self, cell: Assessment, ids: Sequence[str], force: bool = False) -> None:
        """Run what has no current pass, `dense` first and the rest only if that passes. Then ask `check`."""
        for step in ([BASIC], [id for id in ids if id != BASIC]):
            pair = self.assess(*cell.releases)
            if self._declared_broken(pair, BASIC) or (step != [BASIC] and not self._passed(pair, BASIC)):
                break
            done = [id for id in step if self._passed(pair, id) and self._is_current(pair, id)]
            self._features(pair, [id for id in step if id not in done or (force and id in ids)])
        self.check(cell)

    def models(self, cell: Assessment, wanted: Sequence[str], force: bool = False) -> None:
        """Rehearse the architectures that the pair gains, or the `wanted` ones, where `dense` passes."""
        pair = self.assess(*cell.releases)
        if pair.native or not self._passed(pair, BASIC):
            return
        try:
            env = environment(*map(self._side, pair.releases))
            names = added(env.vllm, obtain(_own(pair), "vllm"), env.plugin)
            if unknown := set(wanted) - set(names):
                raise CompatError(f"it gains no {', '.join(unknown)}, only {', '.join(names) or 'nothing'}.")
            passed = [name for name, record in pair.evidence.gained.items() if record.result == "same"]
            self._record_models(pair, sweep(env, [x for x in wanted or names if force or x not in passed]))
        except CompatError as error:
            self._trouble(pair.name, "models", str(error))

    def supported(self, cell: Assessment, wanted: Sequence[str], force: bool = False) -> None:
        """Rehearse the architectures that the plugin supports, or the `wanted` ones, in each data type.

        `dense` is run first if it has no pass, and the models only if it passes. A current result that is no
        pass is run again only if its architecture is `wanted`.
        """
        pair = self.assess(*cell.releases)
        try:
            names = {name.lower(): name for name in supported_by(pair.releases[0])}
            if unknown := [name for name in wanted if name.lower() not in names]:
                raise CompatError(
                    f"its plugin supports no {', '.join(unknown)}, only {', '.join(names.values())}."
                )
            pair = self._with_basic_run(pair)
            if not self._passed(pair, BASIC):
                return
            named = list(dict.fromkeys(names[name.lower()] for name in wanted))
            runs = []
            for name, dtype in product(named or names.values(), DTYPES):
                record = pair.evidence.results.supported.get(dtype, {}).get(name)
                tries_again = name in named and record is not None and record.result != "same"
                if force or tries_again or not _is_current(pair, record):
                    runs.append((name, dtype))
            if runs:
                self._record_models(pair, sweep_supported(environment(*map(self._side, pair.releases)), runs))
        except CompatError as error:
            self._trouble(pair.name, "supported", str(error))

    def deployments(self, cell: Assessment, wanted: Sequence[str], force: bool = False) -> None:
        """Rehearse the plugin's own deployments, or the `wanted` ones. `supported` says what is run again."""
        pair = self.assess(*cell.releases)
        try:
            if pair.native or not pair.plugin.release:
                raise CompatError("they are compared with a release's native pair. Name another pair.")
            deployments = deployments_of(pair.plugin.release)
            named = chosen(deployments, wanted)
            pair = self._with_basic_run(pair)
            if not self._passed(pair, BASIC):
                return
            env = environment(*map(self._side, pair.releases))
            deploying = Deploying(pair, env, Recorder.open(self.file.parent, pair))
            plan, runs = deploying.plan(deployments), {}
            for run in (run for each in named for run in plan[each.name]):
                record = pair.evidence.results.runs.get(run.name)
                if force or not _is_current(pair, record) or (wanted and record and record.result != "same"):
                    runs[run.name] = run
            if not deploying.run(list(runs.values())):
                self.faulty_deployments = True
        except CompatError as error:
            self._trouble(pair.name, "deployments", str(error))

    def _with_basic_run(self, pair: Assessment) -> Assessment:
        """Return the pair, after running `dense` if it has no pass."""
        if self._passed(pair, BASIC) or self._declared_broken(pair, BASIC):
            return pair
        self._features(pair, [BASIC])
        return self.assess(*pair.releases)

    def _record_models(self, pair: Assessment, runs: Iterable[Swept]) -> None:
        recorder, basis = Recorder.open(self.file.parent, pair), Basis()
        for run in runs:
            record = with_calls(run.record, run.result)._replace(code=basis.of_model(run.result))
            if pair.native and run.result and not (run.result.passed or run.result.wrong_output):
                record = record._replace(result="unproved")  # the stand-in's limit, or the config's
            recorder.add_model(run.name, record, run.dtype)
            name = f"{run.name} in {run.dtype}" if run.dtype else run.name
            print(f"{pair.name}: {name} {record.result}: {brief(record.note)}", file=sys.stderr)
            print(f"  log: {run.log}", file=sys.stderr)

    def check(self, cell: Assessment) -> None:
        """Record what `check` finds uncovered."""
        plugin, vllm = cell.releases
        pair = self.assess(plugin, vllm)
        if pair.evidence.results.features and not pair.evidence.changes.shims.edited & {*pair.evidence.stale}:
            self._recorder(pair)  # notes the shims' bytes, which spares launches the parsing
        if pair.native or self._declared_broken(pair, BASIC):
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
            if (beyond := feature(id).beyond) and id not in pair.evidence.results.features:
                recorder.add(id, Record("unproved", beyond, expected=False))
        return recorder

    def _features(self, pair: Assessment, ids: Sequence[str]) -> None:
        recorder, basis = self._recorder(pair), Basis()
        if not pair.native and ids != [BASIC]:
            native = self._native(pair, ids)
            for id in [id for id in ids if not self._passed(native, id)]:
                if self._stored(native, id):
                    record = Record("unproved", "it does not pass on the native pair", expected=False)
                    recorder.add(id, record, self._further_chip(id))
            ids = [id for id in ids if self._passed(native, id) and not self._declared_broken(pair, id)]
        if not ids:
            return
        name = pair.name
        chip = self.chip if self.chip in feature(ids[0]).chips else None  # `dense` may not list it
        print(f"{name}: running {', '.join(ids)}{f' on the {chip}' if chip else ''}", file=sys.stderr)
        try:
            env = environment(*map(self._side, pair.releases))
            for result in run_scenarios(env.on_chip(chip) if chip else env, ids):
                record = record_of(result, env)._replace(code=basis.of_feature(result))
                self._record(pair, recorder, result, record)
            if ids == [BASIC] and env.stack and not pair.native and self.results.get((name, BASIC)):
                lost = unloadable_models(env) if env.stack.unmet and self.results[name, BASIC].passed else {}
                record_facts(
                    recorder.file,
                    unmet=env.stack.unmet,
                    models={key: brief(each) for key, each in lost.items()},
                )
        except CompatError as error:  # a failed download says nothing about the pair
            self._trouble(name, ids[0], str(error))

    def _record(self, pair: Assessment, recorder: Recorder, result: Result, record: Record) -> None:
        name, id = pair.name, result.name
        if not result.judged:  # that replaces no result
            self._trouble(name, id, record.note)
            return
        # A crash on the native pair is the stand-in's limit or the release's. So is the same on another vLLM.
        crashed = not result.passed and not result.wrong_output
        if crashed and (
            pair.native or (id == BASIC and not self._passed(self._native(pair, [BASIC]), BASIC))
        ):
            record = record._replace(result="unproved")
        recorder.add(id, record, self._further_chip(id))
        if result.passed or not pair.native or id == BASIC or self._passed(pair, id):
            self.results[name, id] = result
        outcome = (
            record.result if result.passed else f"{record.result}: {result.error}\n  full log: {result.log}"
        )
        print(f"{name}: {id} ({result.seconds:.0f} s) {outcome}", file=sys.stderr)

    def _native(self, pair: Assessment, ids: Sequence[str]) -> Assessment:
        """The plugin's native pair, after running those of `ids` that it has no current result for."""
        plugin, own = pair.releases[0], _own(pair)
        native = self.assess(plugin, own)
        if missing := [id for id in ids if not self._is_current(native, id)]:
            self._features(native, missing)
        return self.assess(plugin, own)

    def chip_of(self, id: str) -> Chip:
        """Return the chip that this run proves a feature on."""
        return self._further_chip(id) or feature(id).chips[0]

    def _further_chip(self, id: str) -> Chip | None:
        return self.chip if self.chip in feature(id).chips[1:] else None

    def _stored(self, pair: Assessment, id: str) -> Record | None:
        results, chip = pair.evidence.results, self._further_chip(id)
        return (results.chips.get(chip, {}) if chip else results.features).get(id)

    def _passed(self, pair: Assessment, id: str) -> bool:
        return pair.record(id, self.chip_of(id)).result == "same"

    def _is_current(self, pair: Assessment, id: str) -> bool:
        return _is_current(pair, self._stored(pair, id))

    def _declared_broken(self, pair: Assessment, id: str) -> bool:
        """Whether a shim or a maintainer has ruled a feature out, so that running it would settle nothing."""
        faults = faults_of(pair.limitations, Launch(features=[id], chip=self.chip_of(id)))
        return any(each.evidence.source in ("shim", "matrix") for each in faults)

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
            pair = replace(assess(theirs, ours, matrix, load_catalogue()), with_kept=False)
        else:
            with editing(self.file) as document:
                find_row(document, plugin, vllm)
            pair = assess_releases(plugin, vllm, load_matrix(self.file), load_catalogue())
        _ = pair.evidence  # as it is now, before anything more is recorded
        return pair


def _own(pair: Assessment) -> str:
    if (own := pair.plugin.written_for or "") not in pair.matrix.vllm:
        raise CompatError(f"the matrix has no vLLM that {pair.plugin} was written for. Use `verify` instead.")
    return own


def _is_current(pair: Assessment, record: Record | None) -> bool:
    """Whether there is a result, and its digests show that nothing which it rests on has changed."""
    return bool(record and record.code and not pair.evidence.changes.since(record))
