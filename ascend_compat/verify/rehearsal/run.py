"""Shrinks the model, launches the command on the pair and on a reference, and compares the two."""

from __future__ import annotations

import os
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any

from ascend_compat.declare.feature import Rounding
from ascend_compat.errors import CompatError
from ascend_compat.resolve.features import feature
from ascend_compat.verify import judge
from ascend_compat.verify.environment import Environment, environment
from ascend_compat.verify.launch import Launcher, dtype_of
from ascend_compat.verify.models import SHIMS_OFF, scores
from ascend_compat.verify.process import Failure
from ascend_compat.verify.rehearsal.command import PARALLEL, Command, changes, scale
from ascend_compat.verify.rehearsal.references import Reference, references
from ascend_compat.verify.scenarios import TIMEOUT, Result, new_log, outcome_of

MODELSCOPE = "modelscope>=1.19,<2"


@dataclass(frozen=True)
class Rehearsed(Result):
    reference: str | None = None
    features: tuple[str, ...] = ()
    """Those that the scaled launch used."""
    scaled: tuple[str, ...] = ()
    try_instead: str | None = None
    """A pair on which the same launch ran."""


def rehearse(env: Environment, command: Command, *, shims: bool, say: Callable[[str], None]) -> Rehearsed:
    """`say` is told of each step. CompatError means that the command or its model is at fault."""
    start = time.monotonic()
    variables = {**command.variables, **({} if shims else SHIMS_OFF)}
    pair = Launcher(env, None, variables, new_log(env, "command"), TIMEOUT)
    with tempfile.TemporaryDirectory(prefix="ascend-compat-") as folder:
        rehearsal = _Rehearsal(pair, say)
        try:
            rehearsal.prepare(command, folder)
            result = Rehearsed("command", True, None, pair.log, 0, rehearsal.compare(), "same")
        except Failure as error:
            result = Rehearsed("command", False, str(error), pair.log, 0, None, outcome_of(error))
    seconds = round(time.monotonic() - start, 1)
    return replace(result, seconds=seconds, judged=result.result != "unproved", **rehearsal.found)


class _NothingToCompare(Failure, CompatError):
    """Not the pair's fault, and no pass."""


@dataclass
class _Rehearsal:
    pair: Launcher
    say: Callable[[str], None]
    found: dict[str, Any] = field(default_factory=dict)
    """The fields of the result that are known so far."""

    def prepare(self, command: Command, folder: str) -> None:
        self.say("Reading the command and the model's small files")
        reader = self.pair
        if command.variables.get("VLLM_USE_MODELSCOPE", "").lower() in ("1", "true"):
            reader = replace(reader, env=environment(reader.env.plugin, reader.env.vllm, extra=[MODELSCOPE]))
        job = {"arguments": list(command.arguments), "cwd": os.getcwd(), "folder": folder}
        self.model = reader.run("miniature", job, reader.variables, fork=True)
        if "mistake" in self.model:
            raise CompatError(self.model["mistake"])
        self.pair = replace(self.pair, variables={**self.pair.variables, "VLLM_USE_MODELSCOPE": "0"})
        self.rounding: Rounding = self.pair.rounding(feature(self.model["like"]))
        given = self.model["given"]
        settings = scale(
            given,
            dtype=dtype_of(self.rounding),
            longest=self.model["longest"],
            chunks=self.model["chunks"],
        )
        self.engine = settings | self.model["settings"]
        ignored = [f"not set: {', '.join(command.ignored)}"] if command.ignored else []
        self.found["scaled"] = (*self.model["shrunk"], *changes(given, settings), *ignored)
        self.say("\n  ".join(["Scaled down:", *self.found["scaled"]]))

    def compare(self) -> str:
        try:
            record = self._launch(self.pair)
        except Failure as failure:
            self._blame(failure)
            raise
        self.found["features"] = tuple(record["workers"][0]["features"])
        reasons = []
        for reference in references(self.pair, self.model["architecture"]):
            try:
                return self._same_as(record, self._launch(reference.launcher), reference)
            except _NothingToCompare as reason:
                reasons.append(str(reason))
        return self._same_as_transformers(record, reasons)

    def _launch(self, launcher: Launcher) -> judge.Record:
        self.say(f"Serving on {launcher.env.label}")
        acted: list[str] = []
        job = {"engine": self.engine, "together": self.engine["dtype"] == "float32"}
        try:
            with launcher.engine_variables(self.engine, acted) as variables:
                record: judge.Record = launcher.run("rehearse", job, variables, fork=False)
            ranks = max(int(self.engine.get(name, 1)) for name in PARALLEL)
            judge.witnessed(record, ranks, (), self.engine["max_num_batched_tokens"])
        except Failure as failure:
            if launcher is self.pair:
                raise
            raise _NothingToCompare(f"{launcher.env.label} fails: {failure}") from None
        finally:
            if launcher is self.pair:
                self.found["shims"] = tuple(acted)
        return record

    def _blame(self, failure: Failure) -> None:
        """A launch that fails on a native pair too says nothing against this one."""
        if outcome_of(failure) != "fails":
            return
        reasons = []
        for reference in references(self.pair, self.model["architecture"]):
            try:
                self._launch(reference.launcher)
            except _NothingToCompare as reason:
                reasons.append(str(reason))
                if str(failure).partition(" (/")[0] in str(reason):
                    break
            else:
                self.found["try_instead"] = reference.launcher.env.label
                return
        if reasons:
            raise _NothingToCompare(
                f"{failure}\nNo native pair runs it here either, so the cause may be the command, "
                f"the scaling or the stand-in: {'; '.join(reasons)}"
            )

    def _same_as(self, record: judge.Record, theirs: judge.Record, reference: Reference) -> str:
        label = reference.launcher.env.label
        ours, others = ({each["weights"] for each in side["workers"]} for side in (record, theirs))
        if ours != others:
            raise _NothingToCompare(f"{label} lays the weights out otherwise")
        self.found |= {"reference": label, "try_instead": label}
        if not reference.samples_alike:
            record, theirs = ({**side, "outputs": _unsampled(side)} for side in (record, theirs))
        said = judge.same_as_native(record, theirs, label, self.rounding)
        del self.found["try_instead"]
        return said

    def _same_as_transformers(self, record: judge.Record, reasons: list[str]) -> str:
        outputs = [each for each in _unsampled(record) if "tokens" in each and "image" not in each]
        if "load_format" in self.engine or not outputs:
            reasons.append("transformers cannot run this model")
            raise _NothingToCompare(
                f"it answered, but there is nothing to compare with: {'; '.join(reasons)}"
            )
        self.say("Scoring with transformers")
        try:
            pair = self.pair
            expected = scores(pair.env, self.engine["model"], outputs, pair.log, pair.timeout, cache=False)
        except Failure as failure:
            raise _NothingToCompare(f"it answered, but transformers fails: {failure}") from None
        self.found["reference"] = "transformers"
        return judge.same_as_transformers(outputs, expected, self.rounding)


def _unsampled(record: judge.Record) -> list[Any]:
    return [each for each in record["outputs"] if each.get("greedy", True)]
