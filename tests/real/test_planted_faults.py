"""The judge fails a real run in whose record one fault has been planted."""

import copy

import pytest

from ascend_compat.verify.environment import environment
from ascend_compat.verify.launch import Launcher
from ascend_compat.verify.scenarios import run_scenario
from tests.verify.planted import FAULTS

pytestmark = pytest.mark.real


def test_each_planted_fault_fails_a_run_that_passes_without_it(monkeypatch):
    env, launch, launches = environment("0.35.0rc1", "0.36.0"), Launcher.launch, []

    def kept(*args):
        launches.append(launch(*args))
        return launches[0]

    monkeypatch.setattr(Launcher, "launch", kept)
    honest = run_scenario(env, "dense")
    assert honest.passed, honest
    for plant in FAULTS:
        planted = copy.deepcopy(launches[0])
        plant(planted[0]["dense"]["outputs"][1])
        monkeypatch.setattr(Launcher, "launch", lambda *args, planted=planted: planted)
        result = run_scenario(env, "dense")
        assert (result.passed, result.result, result.wrong_output) == (False, "differs", True), plant.__name__
