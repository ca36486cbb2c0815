"""Proves a command: makes its plan, runs that, and finds out whom to blame for a crash."""

from __future__ import annotations

import re
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass, replace

from ascend_compat.logs.errors import Error
from ascend_compat.verify import judge, pipeline
from ascend_compat.verify.environment import Environment
from ascend_compat.verify.launch import Launcher, new_log
from ascend_compat.verify.launches import Launches
from ascend_compat.verify.models import SHIMS_OFF
from ascend_compat.verify.process import Failure
from ascend_compat.verify.rehearsal.command import Command
from ascend_compat.verify.rehearsal.command_plan import STEP, CommandPlan
from ascend_compat.verify.result import Result, outcome_of

_CHECKS = re.compile(r"vllm_ascend/(platform|ascend_config|.*quantization/.*_config)\.py")
_NOT_IN_VLLM = re.compile(r"Model architectures .* are not supported|NotImplementedError: .* only for CUDA")
_SIZES = re.compile(r"(?i)size|length|_len\b|divisible|heads|experts|layers|max.num|blocks|float32")


@dataclass(frozen=True)
class Rehearsed(Result):
    architecture: str = ""
    features: tuple[str, ...] = ()
    """Those that the scaled launch used."""
    scaled: tuple[str, ...] = ()
    hears: bool = False
    """True for a model that was given audio."""
    try_instead: str | None = None
    """A pair on which the same launch ran."""
    cause: str | None = None
    """What `explain` makes of the error."""


def launcher_for(env: Environment, command: Command, *, shims: bool) -> Launcher:
    skipped = {"ASCEND_COMPAT_SKIP": command.variables.get("ASCEND_COMPAT_SKIP", "")}
    return Launcher(env, skipped if shims else SHIMS_OFF, new_log(env, STEP))


def rehearse(env: Environment, command: Command, *, shims: bool, say: Callable[[str], None]) -> Rehearsed:
    """`say` is told of each step. CompatError means that the command or its model is at fault."""
    start = time.monotonic()
    pair = launcher_for(env, command, shims=shims)
    with tempfile.TemporaryDirectory(prefix="ascend-compat-") as folder:
        try:
            plan = CommandPlan(pair, command, folder, say)
        except Failure as error:
            outcome = outcome_of(error)
            result = Rehearsed(
                STEP, False, str(error), pair.log, 0, None, outcome, judged=outcome != "unproved"
            )
        else:
            result = prove(pair, plan)
    return replace(result, seconds=round(time.monotonic() - start, 1))


def prove(pair: Launcher, plan: CommandPlan) -> Rehearsed:
    """Launch the plan on the pair, and compare it with its references."""
    launches = Launches(pair, plan)
    record = launches.ours.records[STEP]
    if isinstance(record, Failure) and plan.dtype == "float32" and re.search("(?i)bf(loat)?16", str(record)):
        plan.use_bfloat16()
        return prove(pair, plan)
    (found,) = pipeline.results(launches)
    result = Rehearsed(
        **vars(found), architecture=plan.architecture, scaled=plan.scaled, hears=bool(plan.sound)
    )
    if isinstance(record, Failure) and result.result == "fails":
        result = _blamed(result, record, launches)
        in_loading = record.error and any("/model_loader/" in file for file in record.error.files)
        if result.result == "unproved" and in_loading and plan.drop_checkpoint():
            return prove(pair, plan)
    elif isinstance(record, dict):
        other = (
            result.reference if result.result == "differs" and result.reference != "transformers" else None
        )
        result = replace(result, features=features_in(record), try_instead=other)
    return replace(result, judged=result.result != "unproved")


def features_in(record: judge.Record) -> tuple[str, ...]:
    """Return the features that a launch used."""
    return tuple(record["workers"][0]["features"])


def _blamed(result: Rehearsed, failure: Failure, launches: Launches) -> Rehearsed:
    """A crash is the pair's fault only if a reference runs the same launch, or if there is no reference."""
    if failure.error and _is_the_plugins_refusal(failure.error):
        return replace(result, error=f"the plugin refuses this launch: {failure}", result="refused")
    if _NOT_IN_VLLM.search(str(failure)):
        return replace(result, error=str(failure).partition(" Supported architectures")[0], result="refused")
    excuse = None
    for reference in filter(None, launches.plan.references(launches.plan.steps[0])):
        theirs = launches.on(reference).records[STEP]
        if isinstance(theirs, dict):
            return replace(result, features=features_in(theirs), try_instead=reference.label)
        if failure.error and isinstance(theirs, Failure) and _gist(failure.error) == _gist(theirs.error):
            excuse = f"{reference.label} fails in the same way"
            break
        excuse = excuse or f"{reference.label} cannot run it either"
    if not excuse:
        return result
    error = f"{failure}\n{excuse}, so the cause may be the command, the scaling or the stand-in."
    return replace(result, error=error, result="unproved")


def _is_the_plugins_refusal(error: Error) -> bool:
    """Whether the plugin's own checks of a config raised it, and not for a size that we have changed."""
    raised_there = error.files and _CHECKS.search(error.files[-1]) and error.code.startswith("raise ")
    return bool(raised_there and not _SIZES.search(error.message))


def _gist(error: Error | None) -> object:
    """An error without its paths, which differ from pair to pair."""
    return error and (
        error.type,
        re.sub(r"/[^\s'\")]+", "", error.message),
        "" if error.message else error.code,
    )
