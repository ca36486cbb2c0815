import json
from pathlib import Path

import pytest

from ascend_compat.cli import main, verify
from ascend_compat.resolve.matrix import load_matrix
from ascend_compat.support.assessment import assess_releases
from ascend_compat.verify import feature_plan, scenarios


@pytest.fixture(autouse=True)
def two_scenarios(toy, monkeypatch):
    def attempt(pack, ids):
        launcher = pack.launcher
        errors = {
            "moe": ("fails", f"TypeError: {launcher.variables}"),
            "lora": ("unproved", "no native pair"),
        }
        outcomes = {id: errors.get(id, ("same", None)) for id in ids}
        return {
            id: scenarios.Result(id, not error, error, launcher.log, 1.0, "equal", result)
            for id, (result, error) in outcomes.items()
        }

    monkeypatch.setattr(verify, "environment", lambda *pair, device, chip: toy())
    monkeypatch.setattr(scenarios, "_prepare", lambda *args: None)
    monkeypatch.setattr(feature_plan, "tiny_models", lambda *args, **which: Path("models"))
    monkeypatch.setattr(scenarios._Pack, "_attempt", attempt)


def test_what_could_not_be_compared_is_neither_a_pass_nor_a_failure(capsys):
    assert main(["verify", "--scenario", "dense", "--scenario", "lora"]) == 2
    assert "UNPROVED lora" in capsys.readouterr().out


def test_a_pass_exits_with_0_and_says_where_it_ran(capsys):
    assert main(["verify", "--scenario", "dense"]) == 0
    out = capsys.readouterr().out
    assert "PASS dense" in out and "not on Ascend hardware" in out


def test_a_failure_shows_its_root_error_and_its_log(capsys):
    assert main(["verify", "--scenario", "moe", "--no-shims"]) == 1
    *_, error, log = capsys.readouterr().out.splitlines()
    assert error.endswith("TypeError: {'ASCEND_COMPAT': '0'}")
    assert Path(log.partition("full log: ")[2]).is_file()


def test_json_lists_each_scenario_once_and_goes_on_after_a_failure(capsys):
    assert main(["verify", "--format=json", "--scenario=moe", "--scenario=dense", "--scenario=moe"]) == 1
    report = json.loads(capsys.readouterr().out)
    assert report["schema"] == 1
    rows = [(each["name"], each["passed"], each["error"] is None) for each in report["scenarios"]]
    assert rows == [("moe", False, False), ("dense", True, True)]


def test_a_pass_of_what_a_launch_refuses_says_so(capsys, monkeypatch):
    pair = assess_releases("0.30.0rc2", "0.35.0", load_matrix())
    monkeypatch.setattr(verify, "assess", lambda vllm, plugin, skip: pair)
    assert main(["verify", "--scenario", "graph"]) == 0
    assert "refused" not in capsys.readouterr().out
    assert main(["verify", "--scenario", "graph", "--scenario", "hybrid"]) == 0
    assert "a launch is still refused. hybrid" in capsys.readouterr().out
