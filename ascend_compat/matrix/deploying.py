"""Runs the plugin's own deployments on a pair, and records each run as soon as it is known."""

from __future__ import annotations

import difflib
import sys
import time
from collections.abc import Sequence

from ascend_compat.errors import CompatError
from ascend_compat.matrix.basis import Basis
from ascend_compat.matrix.record import Recorder, brief
from ascend_compat.resolve.results import Deployed
from ascend_compat.support.assessment import Assessment
from ascend_compat.verify.deployments.files import Deployment
from ascend_compat.verify.deployments.rehearse import rehearse
from ascend_compat.verify.deployments.runs import Run, runs_of
from ascend_compat.verify.environment import Environment


def chosen(deployments: Sequence[Deployment], wanted: Sequence[str]) -> list[Deployment]:
    """Return the deployments that `wanted` names by their own name, their file, their case or their model.

    No name means all. Raises CompatError for a name that none has.
    """
    by_name: dict[str, list[Deployment]] = {}
    for each in deployments:
        file, _, case = each.name.partition(":")
        for name in {each.name, file, f"{file}.yaml", case or file, each.model}:
            by_name.setdefault(name.lower(), []).append(each)
    found = []
    for name in wanted:
        if (key := name.strip().rpartition("/")[2].lower()) not in by_name:
            nearest = difflib.get_close_matches(name, [each.name for each in deployments], cutoff=0)
            hint = f"The nearest are {', '.join(nearest)}." if nearest else "Its sdist has none at all."
            raise CompatError(f"its plugin has no deployment or model called {name}. {hint}")
        found += by_name[key]
    return found if wanted else list(deployments)


class Deploying:
    def __init__(self, pair: Assessment, env: Environment, recorder: Recorder) -> None:
        self._pair, self._env, self._recorder = pair, env, recorder

    def plan(self, deployments: Sequence[Deployment]) -> dict[str, list[Run]]:
        """Record which runs each deployment needs, so that those which are not run count too."""
        rows, runs = {}, {}
        for each in deployments:
            try:
                runs[each.name], reason = runs_of(each, self._env), ""
            except CompatError as error:
                runs[each.name], reason = [], str(error)
            rows[each.name] = Deployed(each.model, each.chip, tuple(x.name for x in runs[each.name]), reason)
        self._recorder.list_deployments(rows)
        return runs

    def run(self, runs: Sequence[Run]) -> bool:
        """Return False if one of them `differs` or `fails`."""
        basis, sound = Basis(), True
        # Launches on one chip and with the same variables are forks of one process.
        for run in sorted(runs, key=lambda run: (run.chip, sorted(run.variables.items()))):
            start, result = time.monotonic(), rehearse(self._env, run)
            record = basis.record_of_run(result, self._env.on_chip(run.chip))
            self._recorder.add_run(run.name, record)
            sound = sound and record.result not in ("differs", "fails")
            said = f"{run.name} ({time.monotonic() - start:.0f} s) {record.result}: {brief(record.note)}"
            print(f"{self._pair.name}: {said}\n  log: {result.log}", file=sys.stderr)
        return sound
