"""The one way in which anything is proved: run a plan on the pair and on a reference, then compare."""

from __future__ import annotations

import contextlib
import json
import time
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from ascend_compat.errors import CompatError
from ascend_compat.verify import judge
from ascend_compat.verify.calls import Calls
from ascend_compat.verify.calls.compare import Traces, compare
from ascend_compat.verify.launch import Launched, Launcher
from ascend_compat.verify.plan import Plan, Step
from ascend_compat.verify.process import Failure
from ascend_compat.verify.references import Reference, is_a_reference, keep, launch_or_recall
from ascend_compat.verify.result import Result, outcome_of


class NothingToCompare(CompatError):
    """A reference is missing or has failed. That is not the pair's fault, and no pass."""


class OtherCalls(judge.Wrong):
    """The card received other calls than on the native pair."""


@dataclass
class Proof:
    """One launch of a pair, and the launches of references that judging it has needed."""

    pair: Launcher
    plan: Plan
    _references: dict[str, Launched] = field(default_factory=dict)

    def __post_init__(self) -> None:
        start, self.job = time.monotonic(), self.plan.job(self.pair)
        self.launched = self.pair.launch(self.job)
        self.seconds = round(time.monotonic() - start, 1)
        if is_a_reference(self.pair):
            keep(self.pair, self.job, self.launched)

    def results(self) -> Iterator[Result]:
        """Yield a result for each step that both the pair and its reference reached."""
        for step in self.plan.steps:
            reached = [each.records for each in (self.launched, *self._references.values())]
            if not all(step.name in records for records in reached):
                return
            yield self._result(step)

    def on(self, reference: Reference) -> Launched:
        """Return the same launch on a reference."""
        launcher = reference.launcher
        if launcher.env.label not in self._references:
            job = reference.in_the_same_mode(self.plan.job(launcher))
            self._references[launcher.env.label] = launch_or_recall(launcher, job)
        return self._references[launcher.env.label]

    def _result(self, step: Step) -> Result:
        self._found = Result(step.name, False, None, self.pair.log, self.seconds, shims=self.launched.shims)
        try:
            detail = self._judge(step)
        except (Failure, CompatError) as error:
            return replace(
                self._found,
                error=str(error),
                result=outcome_of(error),
                judged=isinstance(error, Failure),
                wrong_output=isinstance(error, judge.WrongAnswer),
                only_calls_differ=isinstance(error, OtherCalls),
            )
        return replace(self._found, passed=True, result="same", detail=detail)

    def _judge(self, step: Step) -> str:
        """Return what was compared, or raise the first fault."""
        record = self._witnessed(self.launched, step)
        self._found = replace(self._found, used=self.launched.used(step.name))
        by_transformers = ""
        if step.needs_transformers and not _made_up(record):
            try:
                by_transformers = self._as_transformers(step, record)
            except judge.WrongAnswer:
                with contextlib.suppress(Failure, CompatError):  # the first call that differs shows the cause
                    self._as_a_reference(step, record)
                raise
        try:
            by_reference = self._as_a_reference(step, record)
        except NothingToCompare:
            if step.needs_a_pair or not by_transformers:
                raise
            by_reference = ""
        if said := "; ".join(filter(None, [by_transformers, by_reference])):
            return said
        if _made_up(record):  # this is the native pair itself, as in the next case
            return f"it ran, with made-up results of {_made_up(record)}"
        if step.needs_a_pair and is_a_reference(self.pair):
            return "it ran, and its samples are the reference for other pairs"
        raise judge.Wrong("nothing was compared: the feature's `run` returned no greedy token and no number")

    def _as_a_reference(self, step: Step, record: judge.Record) -> str:
        """Compare with the first of the plan's references that gives an answer, if it has any."""
        reasons = []
        for reference in self.plan.references(step):
            try:
                if _made_up(record) and not (reference and reference.same_plugin):
                    raise NothingToCompare(f"the stand-in makes up the results of {_made_up(record)}")
                return (
                    self._as_pair(step, record, reference)
                    if reference
                    else self._as_transformers(step, record)
                )
            except CompatError as reason:
                reasons.append(str(reason))
        if reasons:
            why = "; ".join(dict.fromkeys(reasons))
            raise NothingToCompare(f"it answered, but there is nothing to compare with: {why}")
        return ""

    def _witnessed(self, launched: Launched, step: Step) -> judge.Record:
        record = launched.records.get(step.name, Failure("an earlier feature stopped the engine"))
        if isinstance(record, Exception):
            raise record
        judge.witnessed(record, self.job.ranks, step.evidence, self.job.engine["max_num_batched_tokens"])
        return record

    def _as_transformers(self, step: Step, record: judge.Record) -> str:
        outputs, scores = self.plan.scores(step, record["outputs"])
        self._found = replace(self._found, reference="transformers")
        return judge.same_as_transformers(outputs, scores, step.rounding)

    def _as_pair(self, step: Step, record: judge.Record, reference: Reference) -> str:
        env, launched = reference.launcher.env, self.on(reference)
        try:
            theirs = self._witnessed(launched, step)
        except Failure as failure:
            raise NothingToCompare(f"{env.label} fails: {failure}") from None
        ours, others = ({each.get("weights") for each in side["workers"]} for side in (record, theirs))
        if ours != others:
            raise NothingToCompare(f"{env.label} lays the weights out otherwise")
        self._found = replace(self._found, reference=env.label)
        if not reference.same_plugin:  # another release of the plugin may draw other tokens from one seed
            record, theirs = (
                {**side, "outputs": judge.unsampled(side["outputs"])} for side in (record, theirs)
            )
            return judge.same_as_native(record, theirs, env.label, step.rounding)
        calls = self._calls(launched.traces(step.name), self.launched.traces(step.name), reference)
        self._found = replace(self._found, calls=calls)
        said = judge.same_as_native(record, theirs, env.vllm.label, step.rounding)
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
            file = self.pair.log.with_suffix(f".{self._found.name}.json")
            file.write_text(json.dumps({"native": native, "ours": ours}), encoding="utf-8")
            with self.pair.log.open("a", encoding="utf-8") as log:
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
