"""Runs features on a pair, in as few launches as pass, and compares each with its references."""

from __future__ import annotations

import contextlib
import os
import tempfile
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import groupby
from pathlib import Path
from typing import Any

from ascend_compat.errors import CompatError, UnsupportedError
from ascend_compat.resolve.features import feature
from ascend_compat.resolve.results import Outcome
from ascend_compat.sources import cache_dir
from ascend_compat.switches import EVERYTHING
from ascend_compat.verify import judge
from ascend_compat.verify.calls import Calls
from ascend_compat.verify.environment import Environment
from ascend_compat.verify.inside.peers import rank_count
from ascend_compat.verify.launch import Launcher
from ascend_compat.verify.models import SHIMS_OFF, scores
from ascend_compat.verify.native import Native
from ascend_compat.verify.process import Failure

TIMEOUT = 900.0
LOGS_KEPT = 7 * 24 * 3600
#: What the stand-in raises at its own limits. They are named here, because it loads only beside torch.
STAND_IN_LIMITS = {"StandInNotImplementedError", "StandInAttributeError", "StandInMemoryError"}


@dataclass(frozen=True)
class Result:
    name: str
    passed: bool
    error: str | None
    log: Path
    seconds: float
    """Of the launch, which may have served several features."""
    detail: str | None = None
    """For a pass, what was compared."""
    result: Outcome = "unproved"
    shims: tuple[str, ...] = ()
    """Those that acted in the launch."""
    judged: bool = True
    """False if something other than the pair failed, such as a download or a reference."""
    wrong_output: bool = False
    """True if the answer itself was wrong. A feature that only failed to show its work also `differs`."""
    used: tuple[str, ...] = ()
    """The files of the stand-in and of `verify/inside` that the run used, relative to the package."""
    calls: Calls | None = None
    """None if the device calls were not compared with the native pair's."""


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
    timeout: float = TIMEOUT,
) -> Iterator[Result]:
    """Each result as soon as it is known. One that could not be judged is `unproved`, and says why."""
    packs: dict[str, list[str]] = {}
    for name in dict.fromkeys(names):
        if feature(name).beyond:
            raise CompatError(f"{name} cannot be shown on a CPU: {feature(name).beyond}.")
        packs.setdefault(feature(name).pack or name, []).append(name)
    skipped = ",".join(filter(None, [env.variables.get("ASCEND_COMPAT_SKIP"), *skip]))
    variables = {"ASCEND_COMPAT_SKIP": skipped} if shims else SHIMS_OFF
    if model and os.path.exists(os.path.expanduser(model)):
        model = os.path.realpath(os.path.expanduser(model))
    for number, (title, pack) in enumerate(packs.items()):
        chip = env.chip or feature(pack[0]).chips[0]
        launcher = Launcher(env.on_chip(chip), model, variables, new_log(env, title), timeout)
        if not number:
            _prepare(launcher, names)
        yield from _Pack(launcher).prove(pack)


def unloadable_models(env: Environment) -> dict[str, str]:
    """The architectures that vLLM cannot import with this transformers, each with its error."""
    launcher = Launcher(env, None, {"ASCEND_COMPAT_ALLOW": EVERYTHING}, new_log(env, "models"), TIMEOUT)
    return dict(
        launcher.prepared(
            "the models could not be listed",
            lambda: launcher.run("architectures", {}, launcher.variables, fork=True),
        )
    )


def _prepare(launcher: Launcher, names: Sequence[str]) -> None:
    if launcher.chosen_model:
        _scores(launcher, launcher.chosen_model, [])  # a model that cannot be loaded is not the pair's fault
    elif launcher.cacheable:
        with contextlib.suppress(Failure):  # the launches will meet the same error, and report it
            launcher.inspect_models(names)


def _scores(launcher: Launcher, model: str, outputs: Sequence[Any]) -> Any:
    return launcher.prepared(
        f"transformers could not run {model}",
        lambda: scores(
            launcher.env, model, outputs, launcher.log, launcher.timeout, cache=launcher.cacheable
        ),
    )


@dataclass
class _Pack:
    launcher: Launcher

    @cached_property
    def native(self) -> Native:
        return Native(self.launcher)

    def prove(self, ids: Sequence[str]) -> Iterator[Result]:
        """What fails among others is launched again with only its own settings."""
        results = self._attempt(ids)
        settings = self.launcher.settings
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

    def _pass_together_natively(self, ids: Sequence[str]) -> bool:
        if self.native.launcher.env.python == self.launcher.env.python:
            return False
        return all(result.passed for result in _Pack(self.native.launcher)._attempt(ids).values())

    def _attempt(self, ids: Sequence[str]) -> dict[str, Result]:
        """One launch, and one more after each feature that takes the engine down."""
        results: dict[str, Result] = {}
        while left := [id for id in ids if id not in results]:
            start, log = time.monotonic(), self.launcher.log
            try:
                drafts = "speculative_config" in self.launcher.settings(left)
                records, acted = self.launcher.launch(
                    left, not drafts or self.native.collects_drafts_in_process
                )
            except CompatError as error:
                records, acted = dict.fromkeys(left, error), []
            seconds = round(time.monotonic() - start, 1)
            for id, record in records.items():
                try:
                    detail = self._judge(id, record, left)
                    results[id] = Result(id, True, None, log, seconds, detail, "same", tuple(acted))
                except (Failure, CompatError) as error:
                    results[id] = Result(
                        id,
                        False,
                        str(error),
                        log,
                        seconds,
                        None,
                        outcome_of(error),
                        tuple(acted),
                        judged=isinstance(error, Failure),
                        wrong_output=isinstance(error, judge.WrongAnswer),
                    )
        return results

    def _judge(self, id: str, record: Any, pack: Sequence[str]) -> str:
        if isinstance(record, Exception):
            raise record
        launcher, wanted = self.launcher, feature(id)
        settings, rounding = launcher.settings(pack), launcher.rounding(wanted)
        ranks = rank_count(settings)
        judge.witnessed(
            record, ranks if ranks <= 2 else 1, wanted.evidence, settings["max_num_batched_tokens"]
        )
        opaque, said = any(each["opaque"] for each in record["workers"]), []
        if not opaque:
            expected = _scores(launcher, launcher.model(wanted), record["outputs"])
            said.append(judge.same_as_transformers(record["outputs"], expected, rounding))
        if wanted.against_native or opaque:
            own = self.native.launcher.env
            all_shims = launcher.variables.get("ASCEND_COMPAT_SKIP") == ""
            if own.python == launcher.env.python and launcher.env.device == "cpu" and all_shims:
                self.native.offer(id, record)
            said.append(judge.same_as_native(record, self.native.record(id, pack), own.vllm.label, rounding))
        if not any(said):
            raise judge.Wrong(
                "nothing was compared: the feature's `run` returned no greedy token and no number"
            )
        return "; ".join(filter(None, said))


def outcome_of(error: Failure | CompatError) -> Outcome:
    """What a failed run says about the pair."""
    if isinstance(error, CompatError) or error.classes & STAND_IN_LIMITS:
        return "unproved"
    if isinstance(error, judge.Wrong):
        return "differs"
    return "refused" if UnsupportedError.__name__ in error.classes else "fails"


def new_log(env: Environment, scenario: str) -> Path:
    folder = cache_dir() / "verify" / "logs"
    folder.mkdir(parents=True, exist_ok=True)
    for old in folder.iterdir():
        with contextlib.suppress(FileNotFoundError):  # another run may be doing the same
            if time.time() - old.stat().st_mtime > LOGS_KEPT:
                old.unlink()
    pair = "-on-".join(source.version.replace(os.sep, "_") for source in (env.plugin, env.vllm))
    descriptor, path = tempfile.mkstemp(".log", f"{pair}-{scenario}-", folder)
    os.close(descriptor)
    return Path(path)
