"""`new --prove`: check, draft, run, and draft from the failure, until the pair passes or needs a person."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from ascend_compat.check import Finding
from ascend_compat.declare.target import Target
from ascend_compat.draft.drafter import Drafter, Proposal
from ascend_compat.draft.trials import Trials, first_failure
from ascend_compat.logs.errors import Error, fatal_error
from ascend_compat.logs.symptoms import module_of, recognise
from ascend_compat.verify.result import Result

_MOST_LAUNCHES = 40
_MOST_CHECKS = 4  # in a row. A draft can uncover the breaks behind it, but seldom more than once


@dataclass
class Loop:
    drafter: Drafter
    trials: Trials
    scenarios: Sequence[str]
    say: Callable[[str], None]
    in_use: list[Proposal] = field(default_factory=list)
    unfinished: list[Proposal] = field(default_factory=list)
    """The drafts that leave a decision to a person. A part of one may be in use."""
    withdrawn: list[tuple[Proposal, str]] = field(default_factory=list)
    """The drafts that a run has shown to be wrong, each with its error."""
    results: list[Result] = field(default_factory=list)
    """Of the last launch."""
    uncovered: Sequence[Finding] = ()
    """What the last check found, with the drafts that source alone had led to."""
    _drafted: set[object] = field(default_factory=set)

    @property
    def passed(self) -> bool:
        return not first_failure(self.results)

    def run(self) -> None:
        for _ in range(_MOST_CHECKS):
            self.say(f"Checking, with {len(self.in_use)} drafts")
            self.uncovered = self.trials.check(self.in_use).uncovered
            if not self._draft(self.uncovered):
                break
        for _ in range(_MOST_LAUNCHES):
            self.say(f"Running {', '.join(self.scenarios)}, with {len(self.in_use)} drafts")
            self.results = self.trials.launch(self.in_use, self.scenarios)
            for failed in (result for result in self.results if not result.passed):
                self.say(f"  {failed.name}: {str(failed.error).splitlines()[0]}")
            if self.results[-1].passed or not self._answer(self.results[-1]):
                return

    def _draft(self, findings: Sequence[Finding], needed: bool = False) -> bool:
        """Return whether a draft was put to use. For a break that is `needed` or fatal, a stopgap will do."""
        new = [each for each in findings if each.identity not in self._drafted and not each.in_a_shim]
        self._drafted.update(each.identity for each in new)
        before = len(self.in_use)
        for draft in self.drafter.drafts(new):
            if not draft.draft:
                self.in_use.append(draft)
                continue
            self.unfinished.append(draft)
            if needed or draft.fatal:
                self._use_stopgap(draft)
        return len(self.in_use) > before

    def _use_stopgap(self, draft: Proposal) -> bool:
        tried = {each.id for each in (*self.in_use, *(each for each, _ in self.withdrawn))}
        if draft.id not in tried and (stopgap := self.drafter.stopgap(draft)):
            self.in_use.append(stopgap)
            return True
        return False

    def _answer(self, result: Result) -> bool:
        """Change the drafts in answer to a failure. Return False if only a person can."""
        if result.result in ("differs", "unproved") or not (error := error_in(result)):
            return False
        if culprit := self._culprit(error):
            if culprit.refuses and result.result == "refused":  # the launch needs what it refuses
                return False
            self.in_use.remove(culprit)
            self.withdrawn.append((culprit, str(error)))
            return True
        if symptom := recognise(error):
            findings = self.trials.check(self.in_use, symptom).uncovered
            behind = {each.identity for each in findings}
            waiting = [
                each for each in self.unfinished if not behind.isdisjoint(f.identity for f in each.findings)
            ]
            if self._draft(findings, needed=True) or any(map(self._use_stopgap, waiting)):
                return True
        return self._leave_out(error)

    def _culprit(self, error: Error) -> Proposal | None:
        """Return the draft that the error names, or that raised it."""
        named = re.findall(r"shim ([\w-]+)", str(error))
        targets = re.findall(r"vllm[\w.]+:[\w.]+\w", str(error))
        raised_in = Path(error.files[-1]).stem
        for draft in reversed(self.in_use):
            if draft.id in named or draft.name == raised_in:
                return draft
        return next(
            (draft for draft in self.in_use if any(f'"{each}"' in draft.text for each in targets)), None
        )

    def _leave_out(self, error: Error) -> bool:
        """Omit the plugin's module that fails as it is imported, if `check` has found a break in it."""
        importing = [frame.file for frame in error.frames if frame.function == "<module>"]
        module = module_of(importing[-1]) if importing else None
        if not module or not module.startswith("vllm_ascend.") or importing[-1].endswith("__init__.py"):
            return False
        drafts = [*self.unfinished, *(each for each, _ in self.withdrawn), *self.in_use]
        causes = [
            each for each in drafts if any(Target.parse(f.site).module == module for f in each.findings)
        ]
        cause = max(causes, key=lambda each: each.fatal, default=None)
        if cause and (omission := self.drafter.omission(module, cause)):
            self.in_use.append(omission)
            return True
        return False


def error_in(result: Result) -> Error | None:
    with result.log.open("rb") as log:
        return fatal_error(log, str(result.log))
