"""Runs features on a pair, in as few launches as pass."""

from __future__ import annotations

import contextlib
import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from pathlib import Path
from typing import Any

from ascend_compat.errors import CompatError
from ascend_compat.resolve.features import feature
from ascend_compat.switches import EVERYTHING, FOLDER
from ascend_compat.verify import baselines, pipeline
from ascend_compat.verify.environment import Environment
from ascend_compat.verify.feature_plan import FeaturePlan, inspect_models, size_of_weights
from ascend_compat.verify.launch import TIMEOUT, Launcher, new_log
from ascend_compat.verify.launches import Launches
from ascend_compat.verify.models import SHIMS_OFF
from ascend_compat.verify.process import Failure
from ascend_compat.verify.references import is_a_reference, native_pair
from ascend_compat.verify.result import Result

_LARGEST_MODEL = 16 << 30


def run_scenario(
    env: Environment,
    name: str,
    *,
    model: str | None = None,
    shims: bool = True,
    skip: Sequence[str] = (),
    timeout: float = TIMEOUT,
) -> Result:
    """`skip` adds to ASCEND_COMPAT_SKIP, and `timeout` limits each launch.

    A pair that fails gives a Result. CompatError means that there was nothing to compare it with.
    """
    (result,) = run_scenarios(env, [name], model=model, shims=shims, skip=skip, timeout=timeout)
    if result.result == "unproved":
        raise CompatError(f"{name}: {result.error}")
    return result


def run_scenarios(
    env: Environment,
    names: Sequence[str],
    *,
    model: str | None = None,
    shims: bool = True,
    skip: Sequence[str] = (),
    folder: Path | None = None,
    timeout: float = TIMEOUT,
) -> Iterator[Result]:
    """Each result as soon as it is known. One that could not be judged is `unproved`, and says why.

    `folder` takes the place of ASCEND_COMPAT_SHIMS.
    """
    packs: dict[str, list[str]] = {}
    for name in dict.fromkeys(names):
        wanted = feature(name)
        if wanted.beyond:
            raise CompatError(f"{name} cannot be shown on a CPU: {wanted.beyond}.")
        if env.chip and env.chip not in wanted.chips and not env.machine:
            raise CompatError(
                f"{name} does not run on an {env.chip}. Use --chip {' or '.join(wanted.chips)}."
            )
        packs.setdefault(wanted.pack or name, []).append(name)
    skipped = ",".join(filter(None, [env.variables.get("ASCEND_COMPAT_SKIP"), *skip]))
    variables = {"ASCEND_COMPAT_SKIP": skipped} if shims else SHIMS_OFF
    if folder:
        variables = {**variables, FOLDER: str(folder)}
    if model and os.path.exists(os.path.expanduser(model)):
        model = os.path.realpath(os.path.expanduser(model))
    for number, (title, pack) in enumerate(packs.items()):
        on_chip = env.on_chip(env.chip or feature(pack[0]).chips[0])
        launcher = Launcher(on_chip, variables, new_log(env, title), timeout)
        if not number:
            _prepare(launcher, names, model)
        yield from _Pack(launcher, model).prove(pack)


def unloadable_models(env: Environment) -> dict[str, str]:
    """The architectures that vLLM cannot import with this transformers, each with its error."""
    launcher = Launcher(env, {"ASCEND_COMPAT_ALLOW": EVERYTHING}, new_log(env, "models"))
    return dict(
        launcher.prepared(
            "the models could not be listed",
            lambda: launcher.run("architectures", {}, launcher.variables, fork=True),
        )
    )


def _prepare(launcher: Launcher, names: Sequence[str], model: str | None) -> None:
    if model and launcher.env.machine and size_of_weights(model) > _LARGEST_MODEL:
        raise CompatError(
            f"--model runs on one card, and is compared with transformers on the CPU, so it takes models "
            f"of up to {_LARGEST_MODEL >> 30} GiB. Give your command instead: "
            "verify --device npu -- vllm serve MODEL FLAGS"
        )
    if model:
        plan = FeaturePlan(launcher, names, model)
        plan.scores(plan.steps[0], [])  # a model that cannot be loaded is not the pair's fault
    elif launcher.env.device == "cpu":
        with contextlib.suppress(Failure):  # the launches will meet the same error, and report it
            inspect_models(launcher, names)


@dataclass
class _Pack:
    launcher: Launcher
    model: str | None

    def prove(self, ids: Sequence[str]) -> Iterator[Result]:
        """What fails among others is launched again with only its own settings."""
        results, settings = self._attempt(ids), self._settings
        suspects = [id for id in ids if not results[id].passed and settings([id]) != settings(ids)]
        yield from (results[id] for id in ids if id not in suspects)
        alone: list[Result] = []
        for _, group in groupby(
            sorted(suspects, key=lambda id: repr(settings([id]))), lambda id: settings([id])
        ):
            alone += self._attempt(list(group)).values()
        blameless = all(each.passed for each in (*alone, *(results[id] for id in ids if id not in suspects)))
        if alone and blameless and self._pass_together_natively(ids):
            together = f"together with the rest of {', '.join(ids)}"
            alone = [replace(results[id], error=f"{together}: {results[id].error}") for id in suspects]
        yield from alone

    def _settings(self, ids: Sequence[str]) -> dict[str, Any]:
        return FeaturePlan(self.launcher, ids, self.model).settings(self.launcher.env)

    def _pass_together_natively(self, ids: Sequence[str]) -> bool:
        if self.launcher.env.machine:  # no native pair can be launched there to excuse the failure
            return True
        native = None if is_a_reference(self.launcher) else native_pair(self.launcher)
        if not native:
            return False
        return all(result.passed for result in _Pack(native.launcher, self.model)._attempt(ids).values())

    def _attempt(self, ids: Sequence[str]) -> dict[str, Result]:
        """One launch, and one more after each feature that takes the engine down."""
        results: dict[str, Result] = {}
        while left := [id for id in ids if id not in results]:
            plan = FeaturePlan(self.launcher, left, self.model)
            launches = Launches(self.launcher, plan)
            found = list(pipeline.results(launches))
            if self.launcher.env.machine and launches.is_native and all(each.passed for each in found):
                baselines.record(self.launcher, plan.subject, launches.ours)
            if launches.job.has_a_race and any(result.only_calls_differ for result in found):
                found = list(pipeline.results(Launches(self.launcher, plan, cached=False)))
            results |= {result.name: result for result in found}
        return results
