"""The one way in which anything is proved: compare a plan's launches on the pair and on a reference."""

from __future__ import annotations

import contextlib
import json
import sys
from collections.abc import Iterator
from dataclasses import replace

from ascend_compat.errors import CompatError
from ascend_compat.logs.phrases import NO_MEMORY
from ascend_compat.verify import judge
from ascend_compat.verify.calls import Calls
from ascend_compat.verify.calls.compare import Traces, compare
from ascend_compat.verify.launch import Launched
from ascend_compat.verify.launches import Launches
from ascend_compat.verify.plan import Step
from ascend_compat.verify.process import Failure
from ascend_compat.verify.references import Reference
from ascend_compat.verify.result import Result, outcome_of


class NothingToCompare(CompatError):
    """A reference is missing or has failed. That is not the pair's fault, and no pass."""


class NoBaseline(NothingToCompare):
    """On real cards, transformers cannot judge the answer and the native pair has not been run."""


class OtherCalls(judge.Wrong):
    """The card received other calls than on the native pair."""


def results(launches: Launches) -> Iterator[Result]:
    """Yield a result for each step that both the pair and its reference reached."""
    for step in launches.plan.steps:
        if not launches.all_reached(step):
            return
        yield _Comparison(launches, step).result()


class _Comparison:
    """Compares one step with its references, and notes what it finds on the way."""

    def __init__(self, launches: Launches, step: Step) -> None:
        self._launches, self._step = launches, step
        log, shims = launches.pair.log, launches.ours.shims
        self._found = Result(step.name, False, None, log, launches.seconds, shims=shims)

    def result(self) -> Result:
        try:
            detail = self._judge()
        except (Failure, CompatError) as raised:
            error = raised
            if self._launches.pair.env.machine and NO_MEMORY.search(str(error)):
                error = CompatError(f"the cards had too little free memory: {error}")
            return replace(
                self._found,
                error=str(error),
                result=outcome_of(error),
                judged=isinstance(error, Failure),
                wrong_output=isinstance(error, judge.WrongAnswer),
                lacks_a_baseline=isinstance(error, NoBaseline),
                only_calls_differ=isinstance(error, OtherCalls),
            )
        return replace(self._found, passed=True, result="same", detail=detail)

    def _judge(self) -> str:
        """Return what was compared, or raise the first fault."""
        record = self._witnessed(self._launches.ours)
        self._found = replace(self._found, used=self._launches.ours.used(self._step.name))
        by_transformers = ""
        if self._step.needs_transformers and not _made_up(record):
            try:
                by_transformers = self._as_transformers(record)
            except judge.WrongAnswer:
                with contextlib.suppress(Failure, CompatError):  # the first call that differs shows the cause
                    self._as_a_reference(record)
                raise
        try:
            by_reference = self._as_a_reference(record)
        except NothingToCompare:
            if self._step.needs_a_pair or not by_transformers:
                raise
            by_reference = ""
        if said := "; ".join(filter(None, [by_transformers, by_reference])):
            return said
        if _made_up(record) and self._launches.is_native:
            return f"it ran, with made-up results of {_made_up(record)}"
        if self._step.needs_a_pair and self._launches.is_native:
            return "it ran, and its samples are the reference for other pairs"
        if self._launches.pair.env.machine:
            raise NoBaseline(
                "it answered, but only a baseline can judge that. Run it on the native pair first"
            )
        raise judge.Wrong("nothing was compared: the feature's `run` returned no greedy token and no number")

    def _as_a_reference(self, record: judge.Record) -> str:
        """Compare with the first of the plan's references that gives an answer, if it has any."""
        reasons = []
        for reference in self._launches.plan.references(self._step):
            try:
                if _made_up(record) and not (reference and reference.same_plugin):
                    raise NothingToCompare(f"the stand-in makes up the results of {_made_up(record)}")
                return self._as_pair(record, reference) if reference else self._as_transformers(record)
            except CompatError as reason:
                reasons.append(str(reason))
        if reasons:
            why = "; ".join(dict.fromkeys(reasons))
            raise NothingToCompare(f"it answered, but there is nothing to compare with: {why}")
        return ""

    def _witnessed(self, launched: Launched) -> judge.Record:
        record = launched.records.get(self._step.name, Failure("an earlier feature stopped the engine"))
        if isinstance(record, Exception):
            raise record
        job = self._launches.job
        judge.witnessed(
            record,
            job.ranks,
            self._step.evidence,
            sys.maxsize if job.kind == "own" else job.engine["max_num_batched_tokens"],
        )
        return record

    def _as_transformers(self, record: judge.Record) -> str:
        outputs, scores = self._launches.plan.scores(self._step, record["outputs"])
        self._found = replace(self._found, reference="transformers")
        return judge.same_as_transformers(outputs, scores, self._step.rounding)

    def _as_pair(self, record: judge.Record, reference: Reference) -> str:
        env, launched = reference.launcher.env, self._launches.on(reference)
        try:
            theirs = self._witnessed(launched)
        except Failure as failure:
            raise NothingToCompare(f"{reference.label} fails: {failure}") from None
        ours, others = ({each.get("weights") for each in side["workers"]} for side in (record, theirs))
        if ours != others:
            raise NothingToCompare(f"{reference.label} lays the weights out otherwise")
        self._found = replace(self._found, reference=reference.label)
        if not reference.same_plugin:  # another release of the plugin may draw other tokens from one seed
            record, theirs = (
                {**side, "outputs": judge.unsampled(side["outputs"])} for side in (record, theirs)
            )
            return judge.same_as_native(record, theirs, reference.label, self._step.rounding)
        calls = self._calls(
            launched.traces(self._step.name), self._launches.ours.traces(self._step.name), reference
        )
        self._found = replace(self._found, calls=calls)
        said = judge.same_as_native(record, theirs, reference.name or env.vllm.label, self._step.rounding)
        if not calls:
            return said
        if calls.differences:
            raise OtherCalls(calls.differences[0])
        declared = f", but for the declared {', '.join(calls.declared)}" if calls.declared else ""
        return f"{said}; {calls.compared} device calls are the same{declared}"

    def _calls(self, native: Traces, ours: Traces, reference: Reference) -> Calls | None:
        """Return None on a real card, where nothing is traced."""
        if not ours:
            return None
        calls = compare(native, ours, reference.declared)
        if calls.differences:
            file = self._launches.pair.log.with_suffix(f".{self._found.name}.json")
            file.write_text(json.dumps({"native": native, "ours": ours}), encoding="utf-8")
            with self._launches.pair.log.open("a", encoding="utf-8") as log:
                print(
                    "== Undeclared differences",
                    *calls.differences,
                    f"Both traces: {file}",
                    sep="\n",
                    file=log,
                )
        return calls


def _made_up(record: judge.Record) -> str:
    """Return the names of the opaque calls in a run."""
    return ", ".join(sorted({name for worker in record["workers"] for name in worker["opaque"]}))
