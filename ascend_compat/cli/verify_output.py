"""What `ascend-compat verify` prints, and its exit status."""

from __future__ import annotations

import dataclasses
from collections.abc import Iterator
from pathlib import Path

from ascend_compat.cli import print_json, show
from ascend_compat.sources import Source
from ascend_compat.switches import shims_folder
from ascend_compat.verify.environment import Environment
from ascend_compat.verify.rehearsal.run import Rehearsed
from ascend_compat.verify.result import Result

WHERE = {"cpu": "on the CPU stand-in, not on Ascend hardware", "npu": "on this machine's NPU"}


class Output:
    """Text is printed as it becomes known, and JSON at the end."""

    def __init__(self, as_text: bool, device: str, *, shims: bool) -> None:
        self._as_text, self._device, self.shims = as_text, device, shims
        self._facts: dict[str, object] = {}
        self._misses_a_request = False
        self.results: list[Result] = []
        self.skipped: dict[str, str] = {}
        self.kept: Path | None = None

    def _show(self, text: str) -> None:
        if self._as_text:
            show(text)

    def start(self, plugin: Source, vllm: Source, env: Environment | None = None) -> None:
        """There is no environment if the answer is known without a launch."""
        self._facts = {"plugin": plugin.version, "vllm": vllm.version, "device": self._device}
        self._facts |= {"shims": self.shims, "stack": env and _stack(env), "chip": env and env.chip}
        others = f"with only the shims in {shims_folder()}" if shims_folder() else "without shims"
        how = f"{'with shims' if self.shims else others}, {WHERE[self._device]}"
        self._show(
            f"{plugin.label} on {vllm.label}, {how if env else 'from what is recorded of these releases'}"
        )
        if env:
            self._show(
                f"with {f'{len(env.machine.cards)} ' if env.machine else ''}{env.stack or env.machine}"
            )

    def skip(self, name: str, reason: str, *, was_asked: bool) -> None:
        self.skipped[name] = reason
        self._misses_a_request |= was_asked
        self._show(f"SKIP {name}: {reason}")

    def add(self, result: Result) -> None:
        self.results.append(result)
        self._show("\n     ".join([_describe(result), *_exercised(result)]))

    def end(self, still_refused: str | None = None) -> int:
        """Return the exit status."""
        if self.kept:
            self._show(f"The next launch of this code counts these results. They are kept in {self.kept}")
        if still_refused:
            self._show(f"Note: a launch is still refused. {still_refused}")
        if not self._as_text:
            scenarios = [dataclasses.asdict(result) for result in self.results]
            rest = {"skipped": self.skipped, "refused_at_launch": still_refused, "kept": self.kept}
            print_json({**self._facts, "scenarios": scenarios, **rest})
        outcomes = {result.result for result in self.results}
        if outcomes - {"same", "unproved"}:
            return 1
        return 2 if "unproved" in outcomes or self._misses_a_request else 0


def _stack(env: Environment) -> dict[str, object] | None:
    if not env.machine:
        return dataclasses.asdict(env.stack) if env.stack else None
    versions = {name.lower().replace("-", "_"): version for name, version in env.machine.versions.items()}
    return {"triton_ascend": None, "cann": None, **versions, "unmet": [], "cards": len(env.machine.cards)}


def _exercised(result: Result) -> Iterator[str]:
    if result.wrong_output and result.calls:
        yield from result.calls.differences[:1]
    if isinstance(result, Rehearsed):
        facts = {
            "cause": result.cause,
            "reference": result.reference,
            "features": ", ".join(result.features),
            "shims": ", ".join(result.shims),
            "it runs on": result.try_instead,
        }
        yield from (f"{title}: {fact}" for title, fact in facts.items() if fact)


def _describe(result: Result) -> str:
    if result.passed:
        return f"PASS {result.name} ({result.seconds:.0f} s): {result.detail}"
    word = "UNPROVED" if result.result == "unproved" else "FAIL"
    log = f"\n     full log: {result.log}" if result.log.is_file() else ""
    return f"{word} {result.name} ({result.seconds:.0f} s): {result.error}{log}"
