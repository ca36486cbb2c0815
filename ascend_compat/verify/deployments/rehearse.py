"""Rehearses one run of a deployment on a pair, and compares it with the plugin's native pair."""

from __future__ import annotations

import json
import tempfile
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from ascend_compat.errors import CompatError
from ascend_compat.resolve.locate import PACKAGE
from ascend_compat.resolve.results import Outcome
from ascend_compat.verify import references
from ascend_compat.verify.deployments.runs import Run
from ascend_compat.verify.environment import Environment
from ascend_compat.verify.launch import Job, Launcher, new_log
from ascend_compat.verify.plan import Step
from ascend_compat.verify.process import Failure
from ascend_compat.verify.references import Reference
from ascend_compat.verify.rehearsal.command import Command, flag
from ascend_compat.verify.rehearsal.command_plan import STEP, CommandPlan
from ascend_compat.verify.rehearsal.run import Rehearsed, prove
from ascend_compat.verify.result import outcome_of

_QUANTISED = r"vllm_ascend\.(_310p\.)?quantization\."
_TIMEOUT = 150.0  # one launch that hangs must not hold up hundreds


class _Plan(CommandPlan):
    """Only the native pair can judge a run among simulated peers."""

    def job(self, launcher: Launcher) -> Job:
        job = super().job(launcher)
        options = {**job.options, "has_tokenizer": False, "briefly": True}  # its tokens are bytes
        return replace(job, options=options)

    def references(self, step: Step) -> Iterator[Reference | None]:
        yield references.native_pair(self._pair)


def rehearse(env: Environment, run: Run) -> Rehearsed:
    """A run that the native pair cannot make is unproved, and is not launched on the pair."""
    pair = Launcher(env.on_chip(run.chip), {"ASCEND_COMPAT_SKIP": ""}, new_log(env, run.name), _TIMEOUT)
    native = references.native_pair(pair)
    assert native
    with (
        tempfile.TemporaryDirectory(prefix="ascend-compat-") as source,
        tempfile.TemporaryDirectory() as folder,
    ):
        try:
            command = _command(native.launcher, run, Path(source))
            plan = _Plan(pair, command, folder, lambda step: None)
            job = native.in_the_same_mode(plan.job(native.launcher))
            record = references.launch_or_recall(native.launcher, job).records[STEP]
            if isinstance(record, Exception):
                raise record
        except (CompatError, Failure) as error:
            outcome: Outcome = "refused" if outcome_of(error) == "refused" else "unproved"
            return Rehearsed(STEP, False, f"on the native pair: {error}", pair.log, 0, result=outcome)
        if run.description or "quantization_config" in run.model["sizes"]:
            plan.steps = [replace(plan.steps[0], evidence=[_QUANTISED])]
        return prove(pair, plan)


def _command(native: Launcher, run: Run, folder: Path) -> Command:
    """Write the run's models into `folder`, and return the command that serves them."""
    model, settings = folder / "model", dict(run.settings)
    model.mkdir()
    variables = {**run.variables, "VLLM_USE_MODELSCOPE": "0"}
    if "AscendStore" in json.dumps(settings):
        variables["MOONCAKE_CONFIG_PATH"] = str(PACKAGE / "verify/inside/mooncake.json")
    native.run_like_a_command("deployed.model", {"folder": str(model), **run.model}, variables)
    if run.description:
        (model / "quant_model_description.json").write_text(json.dumps(run.description), encoding="utf-8")
    if run.drafter:
        (folder / "draft").mkdir()
        (folder / "draft" / "config.json").write_text(json.dumps(run.drafter), encoding="utf-8")
        settings["speculative_config"] = settings["speculative_config"] | {"model": str(folder / "draft")}
    if "text_config" in run.model["sizes"] and not run.model["images"]:
        settings["language_model_only"] = True
    if run.model["architecture"].startswith("Kimi"):
        # Its processor is ours. With embeddings allowed, the runner makes the inputs as it does for images.
        settings |= {"trust_remote_code": True, "enable_mm_embeds": True}
    arguments = [str(model), "--load-format=dummy", "--tokenizer-mode=hf"]
    for name, value in settings.items():
        name, dot, key = name.partition(".")
        arguments.append(f"{flag(name)}{dot}{key}")
        if value is not True:
            arguments.append(value if isinstance(value, str) else json.dumps(value))
    return Command(arguments, variables, ())
