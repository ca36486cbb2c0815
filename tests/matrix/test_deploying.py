"""`matrix --run --deployments`: the book-keeping."""

from pathlib import Path
from types import SimpleNamespace

import pytest

from ascend_compat.declare.subjects import Launch
from ascend_compat.errors import CompatError
from ascend_compat.matrix import deploying, running
from ascend_compat.matrix.cells import load_cells
from ascend_compat.support.admit import admit
from ascend_compat.verify.deployments.files import Deployment
from ascend_compat.verify.rehearsal.run import Rehearsed

RUN = ("--run", "--plugin", "0.14.0rc1", "--vllm", "0.16.0", "--deployments")
GLM = "Glm4MoeForCausalLM"
#: The servers of each stand for the names of its runs.
DEPLOYMENTS = [
    Deployment("alone:long", "GLM-4.7", "A3", ["mixed"]),
    Deployment("alone:short", "GLM-4.7", "A3", ["mixed"]),
    Deployment("split", "GLM-4.7-w8a8", "A3", ["prefill", "decode"]),
    Deployment("unknown", "a|b", "A3", []),
]


@pytest.fixture
def bench(bench, monkeypatch):
    def runs_of(deployment, env):
        if not deployment.servers:
            raise CompatError("no config is known")
        return [SimpleNamespace(name=name, chip="A3", variables={}) for name in deployment.servers]

    def rehearse(env, run):
        bench.launches.append(run.name)
        outcome = bench.outcomes.get(run.name, "same")
        if isinstance(outcome, BaseException):
            raise outcome
        error = None if outcome == "same" else f"the {run.name} node {outcome}"
        more = {"result": outcome, "architecture": GLM, "features": ("dense", "rfork", "moe")}
        return Rehearsed("command", not error, error, Path("the.log"), 1.0, **more)

    monkeypatch.setattr(running, "deployments_of", lambda release: DEPLOYMENTS)
    monkeypatch.setattr(deploying, "runs_of", runs_of)
    monkeypatch.setattr(deploying, "rehearse", rehearse)
    bench.command("--run")
    return bench


def refused(bench, features, architecture=GLM, chip="A3"):
    (pair,) = load_cells(bench.file, releases=["0.16.0"])
    launch = Launch(features, [architecture], chip=chip, features_complete=True)
    return [each.subject.id for each in admit(pair.limitations, launch).refused]


def test_a_shared_run_is_made_once_and_an_interrupted_command_resumes(bench):
    bench.outcomes["decode"] = KeyboardInterrupt()
    assert (bench.command(*RUN), bench.launches) == (130, ["mixed", "prefill", "decode"])
    assert list(bench.cell()["deployments"].values()) == ["same", "same", "unproved", "unproved"]
    bench.outcomes.clear()
    assert (bench.command(*RUN), bench.launches) == (0, ["decode"])
    bench.command("--vllm", "0.16.0")
    assert "bridged      3 of 4 deployments proved" in bench.out
    bench.command("--format", "deployments")
    assert r"| a\|b | A3 | `unknown` | - | no config is known |" in bench.out


@pytest.mark.parametrize("outcome", ["differs", "fails"])
def test_one_faulty_role_fails_its_deployment_and_the_pair(bench, outcome):
    bench.outcomes["decode"] = outcome
    assert bench.command(*RUN) == 1
    cell = bench.cell()
    assert (cell["status"], cell["reason"]) == ("partial", "1 of the plugin's deployments did not pass")
    assert cell["deployments"]["split"] == outcome
    assert "glm4moeforcausallm+chip-a3+rfork+moe" in refused(bench, ["rfork", "moe"])
    assert refused(bench, ["moe"]) == []
    bench.outcomes.clear()
    assert (bench.command(*RUN, "org/GLM-4.7-W8A8"), bench.launches) == (0, ["decode"])
    assert bench.cell()["status"] == "bridged"


def test_a_pass_proves_its_architecture_and_chip_until_it_is_stale(bench):
    assert refused(bench, ["moe"]) == ["architecture", "chip-a3"]
    bench.command(*RUN)
    assert refused(bench, ["moe"]) == []
    assert refused(bench, ["moe"], "OtherForCausalLM") == ["architecture", "chip-a3"]
    assert refused(bench, ["rfork"]) == ["rfork"]  # a rehearsal never loads through it
    bench.write("verify/inside/deployed/serve.py", "TOKENS = 2\n")
    assert refused(bench, ["moe"]) == ["architecture", "chip-a3"]
    assert bench.cell()["stale"] == ["deployments"]


def test_an_unknown_name_gets_the_nearest(bench):
    assert (bench.command(*RUN, "spilt"), bench.launches) == (2, [])
    assert "no deployment or model called spilt. The nearest are split" in bench.err


def test_a_native_pair_has_nothing_to_be_compared_with(bench):
    assert bench.command("--run", "--vllm", "0.14.1", "--deployments") == 2
    assert "Name another pair" in bench.err
