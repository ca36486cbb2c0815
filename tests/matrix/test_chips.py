"""`matrix --run --chip`, and what a result on one chip says of the others."""

from xml.etree import ElementTree

import pytest

from ascend_compat.declare.subjects import CHIPS, Launch
from ascend_compat.matrix.cells import load_cells
from ascend_compat.support.admit import faults_of

RUN = ["dense", "lora", "moe", "v2-runner"]
PAIR = ("--vllm", "0.16.0")


def refusing(bench, id, vllm="0.16.0"):
    (pair,) = load_cells(bench.file, releases=[vllm])
    return [chip for chip in CHIPS if faults_of(pair.limitations, Launch([id], chip=chip))]


def test_each_chip_has_its_own_results_and_the_first_is_the_default(bench):
    bench.command("--run", *PAIR, "--chip", "a3")
    assert sorted(bench.launches) == [(vllm, id, "A3") for vllm in ("0.14.1", "0.16.0") for id in RUN][1:]
    assert (bench.cell()["chips"], bench.cell()["status"]) == (
        {"A3": dict.fromkeys(RUN, "same")},
        "unverified",
    )
    bench.command("--run", *PAIR, "--chip", "A2")
    for chip in ([], ["--chip=A3"]):
        assert (bench.command("--run", *PAIR, *chip), bench.launches) == (0, [])
    assert bench.cell()["chips"] == {chip: dict.fromkeys(RUN, "same") for chip in ("A2", "A3")}
    assert bench.cell()["status"] == "bridged"


def test_a_fault_on_a_further_chip_is_refused_only_there_until_it_passes_there(bench, tmp_path):
    bench.outcomes["0.16.0", "lora", "A3"] = "wrong output"
    assert bench.command("--run", *PAIR, "--chip", "A3") == 1
    bench.command("--run", *PAIR)
    cell = bench.cell()
    assert (cell["features"]["lora"], cell["chips"]["A3"]["lora"]) == ("same", "differs")
    assert (cell["status"], cell["reason"]) == ("partial", "lora with chip A3: wrong output")
    assert refusing(bench, "lora") == ["A3"]
    bench.command("--run", *PAIR, "--chip", "A3", "--scenario", "moe", "--junit", tmp_path / "report.xml")
    assert ElementTree.parse(tmp_path / "report.xml").getroot().get("failures") == "0"
    bench.outcomes.clear()
    bench.command("--run", *PAIR, "--chip", "A3")
    assert (refusing(bench, "lora"), bench.cell()["status"]) == ([], "bridged")


@pytest.mark.parametrize("vllm", ["0.14.1", "0.16.0"])
def test_a_fault_on_the_first_chip_counts_on_each_chip_that_has_no_current_pass(bench, vllm):
    bench.outcomes[vllm, "lora"] = "wrong output"
    bench.command("--run", "--vllm", vllm)
    assert refusing(bench, "lora", vllm) == list(CHIPS)
    bench.command("--run", "--vllm", vllm, "--chip", "A3")
    assert refusing(bench, "lora", vllm) == ["A2", "A5", "A6", "310P"]
    bench.write("apply/engine.py", "SIZE = 1\n")
    assert refusing(bench, "lora", vllm) == list(CHIPS)


@pytest.mark.parametrize(("outcome", "chips"), [("NotImplementedError", []), ("wrong output", ["A3"])])
def test_what_does_not_pass_natively_on_a_chip_is_not_expected_there(bench, outcome, chips):
    bench.outcomes["0.14.1", "lora", "A3"] = outcome
    bench.command("--run", *PAIR)
    bench.command("--run", *PAIR, "--chip", "A3")
    assert ("0.16.0", "lora", "A3") not in bench.launches
    assert refusing(bench, "lora") == chips
    assert bench.cell()["status"] == ("partial" if chips else "bridged")


def test_a_chip_on_which_no_engine_starts_leaves_the_others_alone(bench):
    bench.command("--run", *PAIR)
    bench.command("--run", "--vllm", "0.14.1", "--chip", "A3")
    bench.outcomes["0.16.0", "dense", "A3"] = "TypeError"
    bench.command("--run", *PAIR, "--chip", "A3")
    assert bench.launches == [("0.16.0", "dense", "A3")]
    assert (refusing(bench, "dense"), bench.cell()["features"]["moe"]) == (["A3"], "same")


def test_a_feature_is_run_only_on_the_chips_that_it_lists(bench):
    assert bench.command("--run", *PAIR, "--chip", "310p", "--scenario", "lora") == 2
    assert "lora is not proved on the 310P. Use --chip A2 or A3." in bench.err
    bench.command("--run", *PAIR, "--chip", "310p")
    assert not any("lora" in launch for launch in bench.launches)
