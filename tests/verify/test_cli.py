import json
from pathlib import Path

import pytest

from ascend_compat.cli import main, verify
from ascend_compat.verify import scenarios
from ascend_compat.verify.process import Failure


@pytest.fixture(autouse=True)
def two_scenarios(toy, monkeypatch):
    def fail(run):
        raise Failure(f"TypeError: {run.variables}")

    monkeypatch.setattr(verify, "environment", lambda *pair, device: toy())
    monkeypatch.setitem(scenarios.SCENARIOS, "dense", lambda run: "equal")
    monkeypatch.setitem(scenarios.SCENARIOS, "moe", fail)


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
