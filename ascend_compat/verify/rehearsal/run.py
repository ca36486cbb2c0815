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


@dataclass(frozen=True)
class Rehearsed(Result):
    architecture: str = ""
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
    skipped = {"ASCEND_COMPAT_SKIP": command.variables.get("ASCEND_COMPAT_SKIP", "")}
    pair = Launcher(env, skipped if shims else SHIMS_OFF, new_log(env, STEP))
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
    result = Rehearsed(**vars(found), architecture=plan.architecture, scaled=plan.scaled)
    if isinstance(record, Failure) and result.result == "fails":
        result = _blamed(result, record, launches)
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
    """A launch that a native pair ends with the same error says nothing against this one."""
    for reference in filter(None, launches.plan.references(launches.plan.steps[0])):
        theirs, label = launches.on(reference).records[STEP], reference.launcher.env.label
        if isinstance(theirs, dict):
            return replace(result, features=features_in(theirs), try_instead=label)
        if failure.error and isinstance(theirs, Failure) and _gist(failure.error) == _gist(theirs.error):
            cause = "so the cause may be the command, the scaling or the stand-in."
            error = f"{failure}\n{label} fails in the same way, {cause}"
            return replace(result, error=error, result="unproved")
    return result


def _gist(error: Error | None) -> object:
    """An error without its paths, which differ from pair to pair."""
    return error and (error.type, error.message.partition(" (/")[0], "" if error.message else error.code)
