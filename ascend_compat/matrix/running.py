"""Runs pairs of the matrix, and records each result as soon as it is known."""

from __future__ import annotations

import sys
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from ascend_compat import check
from ascend_compat.errors import CompatError
from ascend_compat.matrix.cells import Cell
from ascend_compat.matrix.derive import Selection, Selector
from ascend_compat.matrix.features import features
from ascend_compat.matrix.record import record_check, record_scenario, rederive
from ascend_compat.resolve.catalogue import load_catalogue
from ascend_compat.resolve.matrix import load_matrix
from ascend_compat.resolve.status import skipped
from ascend_compat.sources import obtain
from ascend_compat.verify.environment import environment
from ascend_compat.verify.scenarios import Result, run_scenario


@dataclass
class Run:
    file: Path
    results: dict[tuple[str, str], Result] = field(default_factory=dict)
    """By the pair's name and the scenario's: what this run ran, as opposed to what it found recorded."""
    troubles: dict[tuple[str, str], str] = field(default_factory=dict)
    """Likewise, what could not be run or judged."""

    def __post_init__(self) -> None:
        if skipped():
            raise CompatError("a result must come from all of a pair's shims. Unset ASCEND_COMPAT_SKIP.")

    def pair(self, cell: Cell, scenarios: Sequence[str], force: bool = False) -> None:
        """Run what has no current pass, `dense` first and the rest only if that passes. Then ask `check`."""
        selection = self._selection(cell)
        rederive(self.file, cell.plugin, cell.vllm, selection)  # the launch obeys the stored status
        passed = {} if cell.stale else dict(cell.scenarios)
        for name in dict.fromkeys(["dense", *scenarios]) if cell.status != "unsupported" else ():
            if not passed.get(name) or (force and name in scenarios):
                passed[name] = self._scenario(cell, selection, name)
            if not passed["dense"]:
                break
        self.check(cell)

    def check(self, cell: Cell) -> None:
        """Record what `check` finds uncovered, and derive the status again."""
        selection = self._selection(cell)
        uncovered = None
        if not selection.native and not selection.fatal and cell.status != "unsupported":
            try:
                uncovered = uncovered_features(cell.plugin, self._own(cell), cell.vllm)
            except CompatError as error:
                self._trouble(cell, "check", error)
                return
        record_check(self.file, cell.plugin, cell.vllm, selection, uncovered)

    def _scenario(self, cell: Cell, selection: Selection, name: str) -> bool:
        print(f"{cell.name}: running {name}", file=sys.stderr)
        env = None
        try:
            env = environment(cell.plugin, cell.vllm)
            result = run_scenario(env, name)
        except CompatError as error:
            self._trouble(cell, name, error)
            if env is not None:  # a failed download says nothing about the pair
                record_scenario(self.file, cell.plugin, cell.vllm, selection, name, None, str(error))
            return False
        record_scenario(self.file, cell.plugin, cell.vllm, selection, name, result.passed, result.error)
        self.results[cell.name, name] = result
        outcome = "passed" if result.passed else f"FAILED: {result.error}\n  full log: {result.log}"
        print(f"{cell.name}: {name} ({result.seconds:.0f} s) {outcome}", file=sys.stderr)
        return result.passed

    def _trouble(self, cell: Cell, name: str, error: CompatError) -> None:
        self.troubles[cell.name, name] = str(error)
        print(f"{cell.name}: {name} could not be run: {error}", file=sys.stderr)

    def _selection(self, cell: Cell) -> Selection:
        """Taken before the launch, so that a shim edited during it leaves the result stale."""
        return Selector(load_matrix(self.file), load_catalogue())(cell.plugin, cell.vllm)

    def _own(self, cell: Cell) -> str:
        return str(load_matrix(self.file).plugins[cell.plugin].vllm)


def uncovered_features(plugin: str, old: str, new: str) -> list[str]:
    report = check.run(obtain(plugin, "vllm_ascend"), obtain(old, "vllm"), obtain(new, "vllm"))
    unread = [] if report.complete else ["code that check could not read"]
    return features(finding.file for finding in report.uncovered) + unread
