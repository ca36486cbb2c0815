"""Shrinks the model, launches the command on the pair and on a reference, and compares the two."""

from __future__ import annotations

import contextlib
import os
import re
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from itertools import chain
from typing import Any

from ascend_compat.declare.feature import Rounding
from ascend_compat.errors import CompatError
from ascend_compat.logs.errors import Error
from ascend_compat.resolve.features import feature
from ascend_compat.verify import judge
from ascend_compat.verify.environment import Environment, environment
from ascend_compat.verify.launch import Launcher, dtype_of
from ascend_compat.verify.models import SHIMS_OFF, score_job
from ascend_compat.verify.process import Failure
from ascend_compat.verify.rehearsal.command import PARALLEL, Command, changes, scale
from ascend_compat.verify.rehearsal.references import Reference, later_pair, native_pairs, only_transformers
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
    cause: str | None = None
    """What `explain` makes of the error."""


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
            result = replace(result, wrong_output=isinstance(error, judge.WrongAnswer))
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
            sees=self.model["sees"],
        )
        self.transformers = self._write_checkpoint() if self.model["wants_checkpoint"] else None
        self.engine = settings | {"model": self.model["folder"]}
        weights = "weights: random, in a checkpoint"
        if not self.transformers:
            self.engine["load_format"] = "dummy"
            weights = "weights: random, filled in by name, so no checkpoint is loaded"
        ignored = [f"not set: {', '.join(command.ignored)}"] if command.ignored else []
        self.found["scaled"] = (*self.model["shrunk"], weights, *changes(given, settings), *ignored)
        self.say("\n  ".join(["Scaled down:", *self.found["scaled"]]))

    def _write_checkpoint(self) -> Launcher | None:
        """Returns the transformers that has the model, if any has."""
        launcher = only_transformers(self.pair, newest=not self.model["in_transformers"])
        job = {name: self.model[name] for name in ("folder", "architecture", "model_type")}
        with contextlib.suppress(Failure):  # its class may want more of a config than vLLM's does
            return (
                launcher if launcher.run("miniature.checkpoint", job, launcher.variables, fork=True) else None
            )
        return None

    def compare(self) -> str:
        try:
            record = self._launch_in_a_type_that_it_takes()
        except Failure as failure:
            self._blame(failure)
            raise
        self.found["features"] = tuple(record["workers"][0]["features"])
        reasons, architecture = [], self.model["architecture"]
        for reference in chain(
            native_pairs(self.pair, architecture), [None], later_pair(self.pair, architecture)
        ):
            try:
                return self._same_as(record, reference) if reference else self._same_as_transformers(record)
            except _NothingToCompare as reason:
                reasons.append(str(reason))
        raise _NothingToCompare(f"it answered, but there is nothing to compare with: {'; '.join(reasons)}")

    def _launch_in_a_type_that_it_takes(self) -> judge.Record:
        try:
            return self._launch(self.pair)
        except Failure as failure:
            if self.engine["dtype"] != "float32" or not re.search("bf(loat)?16", str(failure), re.IGNORECASE):
                raise
        self.rounding, self.engine["dtype"] = "bfloat16", "bfloat16"
        self.found["scaled"] += ("--dtype: bfloat16 after all, since the model takes no float32",)
        self.say(self.found["scaled"][-1])
        return self._launch(self.pair)

    def _launch(self, launcher: Launcher) -> judge.Record:
        self.say(f"Serving on {launcher.env.label}")
        acted: list[str] = []
        job = {
            "engine": self.engine,
            "together": self.engine["dtype"] == "float32",
            "sees": self.model["sees"],
        }
        try:
            with launcher.engine_variables(self.engine, acted) as variables:
                record: judge.Record = launcher.run("rehearse", job, variables, fork=True)
            ranks = max(int(self.engine.get(name, 1)) for name in PARALLEL)
            judge.witnessed(record, ranks, (), self.engine["max_num_batched_tokens"])
        except Failure as failure:
            if launcher is self.pair:
                raise
            raise _NothingToCompare(f"{launcher.env.label} fails: {failure}", failure.error) from None
        finally:
            if launcher is self.pair:
                self.found["shims"] = tuple(acted)
        return record

    def _blame(self, failure: Failure) -> None:
        """A launch that a native pair ends with the same error says nothing against this one."""
        if outcome_of(failure) != "fails":
            return
        architecture = self.model["architecture"]
        for reference in chain(native_pairs(self.pair, architecture), later_pair(self.pair, architecture)):
            try:
                self._launch(reference.launcher)
            except _NothingToCompare as reason:
                if failure.error and reason.error and _gist(failure.error) == _gist(reason.error):
                    raise _NothingToCompare(
                        f"{failure}\n{reference.launcher.env.label} fails in the same way, "
                        "so the cause may be the command, the scaling or the stand-in."
                    ) from None
            else:
                self.found["try_instead"] = reference.launcher.env.label
                return

    def _same_as(self, record: judge.Record, reference: Reference) -> str:
        theirs, label = self._launch(reference.launcher), reference.launcher.env.label
        ours, others = ({each["weights"] for each in side["workers"]} for side in (record, theirs))
        if ours != others:
            raise _NothingToCompare(f"{label} lays the weights out otherwise")
        self.found |= {"reference": label, "try_instead": label}
        if not reference.samples_alike:
            record, theirs = ({**side, "outputs": _unsampled(side)} for side in (record, theirs))
        said = judge.same_as_native(record, theirs, label, self.rounding)
        del self.found["try_instead"]
        return said

    def _same_as_transformers(self, record: judge.Record) -> str:
        outputs = [each for each in _unsampled(record) if "tokens" in each and "image" not in each]
        if not (self.transformers and outputs):
            raise _NothingToCompare("transformers cannot run this model")
        self.say("Scoring with transformers")
        job, launcher = score_job(self.engine["model"], outputs), self.transformers
        try:
            expected = launcher.run("reference", job, launcher.variables, fork=True)
        except Failure as failure:
            raise _NothingToCompare(f"transformers fails: {failure}") from None
        self.found["reference"] = "transformers"
        return judge.same_as_transformers(outputs, expected, self.rounding)


def _gist(error: Error) -> tuple[str, str, str]:
    """An error without its paths, which differ from pair to pair."""
    return error.type, error.message.partition(" (/")[0], "" if error.message else error.code


def _unsampled(record: judge.Record) -> list[Any]:
    return [each for each in record["outputs"] if each.get("greedy", True)]
