"""The launches of one plan: on the pair, and on each reference that judging it needs."""

from __future__ import annotations

import time

from ascend_compat.verify.launch import Launched, Launcher
from ascend_compat.verify.plan import Plan, Step
from ascend_compat.verify.references import Reference, is_a_reference, keep, launch_or_recall


class Launches:
    def __init__(self, pair: Launcher, plan: Plan, *, cached: bool = True) -> None:
        """Launch the pair. Unless `cached` is set, each reference is launched anew too."""
        start = time.monotonic()
        self.pair, self.plan, self.job = pair, plan, plan.job(pair)
        self.ours = pair.launch(self.job)
        self.seconds = round(time.monotonic() - start, 1)
        self.is_native = is_a_reference(pair)
        self._launch = launch_or_recall if cached else Launcher.launch
        self._references: dict[str, Launched] = {}
        if self.is_native:
            keep(pair, self.job, self.ours)

    def on(self, reference: Reference) -> Launched:
        """Return the same launch on a reference."""
        if reference.recorded:
            return reference.recorded
        launcher = reference.launcher
        if launcher.env.label not in self._references:
            job = reference.in_the_same_mode(self.plan.job(launcher))
            self._references[launcher.env.label] = self._launch(launcher, job)
        return self._references[launcher.env.label]

    def all_reached(self, step: Step) -> bool:
        """Return False if an earlier step has stopped one of the engines."""
        return all(step.name in each.records for each in (self.ours, *self._references.values()))
