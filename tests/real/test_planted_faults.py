"""The judge fails a real run in whose record one fault has been planted."""

import copy
from dataclasses import replace

import pytest

from ascend_compat.verify.environment import environment
from ascend_compat.verify.launch import Launcher
from ascend_compat.verify.scenarios import run_scenario
from tests.verify.planted import FAULTS

pytestmark = pytest.mark.real


def test_each_planted_fault_fails_a_run_that_passes_without_it(monkeypatch):
    env, launch, launches = environment("0.35.0rc1", "0.36.0"), Launcher.launch, {}

    def once_for_each_pair(launcher, job):
        if launcher.env.label not in launches:
            launches[launcher.env.label] = launch(launcher, job)
        return launches[launcher.env.label]

    monkeypatch.setattr(Launcher, "launch", once_for_each_pair)
    honest = run_scenario(env, "dense")
    assert honest.passed, honest
    launched = launches[env.label]
    for plant in FAULTS:
        record = launched.records["dense"]
        outputs = copy.deepcopy(record["outputs"])
        plant(outputs[1])
        launches[env.label] = replace(launched, records={"dense": {**record, "outputs": outputs}})
        result = run_scenario(env, "dense")
        assert (result.passed, result.result, result.wrong_output) == (False, "differs", True), plant.__name__
