"""Runs a user's own command on real cards, with its weights and flags, and compares it with a baseline."""

from __future__ import annotations

import os
import re
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from ascend_compat.command.successors import SUCCESSORS
from ascend_compat.declare.feature import Rounding
from ascend_compat.declare.trial import Output
from ascend_compat.errors import CompatError
from ascend_compat.resolve.identify import identify
from ascend_compat.resolve.locate import read_text
from ascend_compat.verify import baselines, pipeline
from ascend_compat.verify.environment import Environment
from ascend_compat.verify.feature_plan import size_of_weights
from ascend_compat.verify.inside.peers import rank_count
from ascend_compat.verify.launch import Job, Launcher
from ascend_compat.verify.launches import Launches
from ascend_compat.verify.plan import Plan, Step
from ascend_compat.verify.process import Failure
from ascend_compat.verify.references import Reference, is_a_reference
from ascend_compat.verify.rehearsal.command import Command, flag
from ascend_compat.verify.rehearsal.command_plan import STEP
from ascend_compat.verify.rehearsal.own_model import given_in
from ascend_compat.verify.rehearsal.run import Rehearsed, launcher_for

_TIMEOUT = 3 * 3600.0  # loading and compiling a large model can take over an hour
#: The server listens on loopback, on a free port and with no key, so no client reaches it.
_ABOUT_CLIENTS = re.compile(
    r"host|port|uds|root_path|ssl_.*|api_key|hf_token|served_model_name|api_server_count|grpc.*|middleware"
    r"|tool_server|otlp_.*|collect_detailed_traces|kv_events_config|worker_extension_cls"
)
_OTHER_NODES = re.compile(
    r"headless|node_rank|ec_transfer_config|data_parallel_(rank|start_rank|address|size_local|\w*_lb)"
)
_WITH_A_PARTNER = re.compile(r"kv_(producer|consumer)")


class _Plan(Plan):
    def __init__(self, pair: Launcher, command: Command, given: Mapping[str, Any]) -> None:
        self._variables = command.variables
        self.engine = {
            name: _absolute(each) for name, each in given.items() if not _ABOUT_CLIENTS.fullmatch(name)
        }
        half = str(given.get("dtype")) in ("float16", "half") or pair.env.chip == "310P"
        rounding: Rounding = "float16" if half else "bfloat16"
        self.steps = [Step(STEP, rounding, needs_transformers=False)]
        self.baseline = None if is_a_reference(pair) else baselines.recorded(pair, self.subject)

    @property
    def subject(self) -> object:
        """A flag that the move has renamed still finds its baseline."""
        flags = {SUCCESSORS.get(flag(name), flag(name)): value for name, value in self.engine.items()}
        variables = {name: each for name, each in self._variables.items() if "ASCEND_COMPAT" not in name}
        model = self.engine["model"]
        return flags, variables, read_text(Path(model, "config.json")), size_of_weights(model)

    def job(self, launcher: Launcher) -> Job:
        one_front_end = {"api_server_count": 1} if int(self.engine.get("data_parallel_size", 1)) > 1 else {}
        return Job("own", self.engine | one_front_end, [STEP], self._variables)

    def references(self, step: Step) -> Iterator[Reference | None]:
        if self.baseline:
            yield self.baseline

    def scores(self, step: Step, outputs: Sequence[Output]) -> tuple[Sequence[Output], Any]:
        raise CompatError("transformers does not judge a user's own model")


def _absolute(value: Any) -> Any:
    """The server starts in another folder."""
    return os.path.abspath(value) if isinstance(value, str) and os.path.exists(value) else value


def run_on_cards(env: Environment, command: Command, *, shims: bool, say: Callable[[str], None]) -> Rehearsed:
    """On the native pair this records the baseline. CompatError means that nothing was launched."""
    start = time.monotonic()
    pair = replace(launcher_for(env, command, shims=shims), timeout=_TIMEOUT)
    try:
        given = given_in(pair, command, folder=None)
    except Failure as error:
        return Rehearsed(
            STEP, False, str(error), pair.log, round(time.monotonic() - start, 1), result="fails"
        )
    _require_one_machine(given, env)
    plan = _Plan(pair, command, given)
    if not (is_a_reference(pair) or plan.baseline):
        native = identify(env.plugin.package_dir).written_for
        raise CompatError(
            f"there is no baseline for this model, these flags and this chip. Record one on vLLM {native}: "
            f"run the same command before you move, or now with --vllm {native}, which fetches that release."
        )
    left_out = [flag(name) for name in given if name not in plan.engine]
    scaled = (f"left out: {', '.join(left_out)}",) if left_out else ()
    say("\n  ".join(["Serving your model on loopback", *scaled]))
    launches = Launches(pair, plan)
    (found,) = pipeline.results(launches)
    record = launches.ours.records[STEP]
    if isinstance(record, Exception) and plan.baseline:  # it shows what the launch would have used
        record = launches.on(plan.baseline).records[STEP]
    worker = record["workers"][0] if isinstance(record, dict) and record["workers"] else {}
    if found.passed and launches.is_native:
        say(f"The baseline is kept in {baselines.record(pair, plan.subject, launches.ours)}")
        found = replace(found, detail="it ran, and its answers are your baseline")
    return Rehearsed(
        **vars(replace(found, seconds=round(time.monotonic() - start, 1))),
        architecture=worker.get("architecture", ""),
        features=tuple(worker.get("features", ())),
        scaled=scaled,
        try_instead=plan.baseline.label if plan.baseline and not found.passed else None,
    )


def _require_one_machine(given: Mapping[str, Any], env: Environment) -> None:
    assert env.machine
    spread = [flag(name) for name in given if _OTHER_NODES.fullmatch(name)]
    if int(given.get("nnodes", 1)) > 1:
        spread.append("--nnodes")
    if _WITH_A_PARTNER.search(given.get("kv_transfer_config", "")):
        spread.append("--kv-transfer-config")
    if spread:
        raise CompatError(
            f"verify starts one server on this machine, and {spread[0]} needs others. "
            "Leave it out to check the rest."
        )
    if (ranks := rank_count(given)) > len(env.machine.cards):
        raise CompatError(f"the command needs {ranks} cards, and this shell sees {len(env.machine.cards)}.")
