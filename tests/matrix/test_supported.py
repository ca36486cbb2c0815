"""`matrix --run --supported`: the book-keeping, and the facts about the plugin's table."""

from pathlib import Path

import pytest

from ascend_compat.declare.subjects import Launch
from ascend_compat.doctor.installed import Installed
from ascend_compat.doctor.obstacles import launch_of
from ascend_compat.doctor.question import ask
from ascend_compat.matrix import running
from ascend_compat.matrix.cells import load_cells
from ascend_compat.resolve.matrix import load_matrix
from ascend_compat.resolve.results import Record
from ascend_compat.sources import obtain
from ascend_compat.sources.registry import architectures, plugins_architectures
from ascend_compat.support.admit import faults_of
from ascend_compat.verify.calls import Calls
from ascend_compat.verify.inside.miniature.model_sizes import MODELS
from ascend_compat.verify.rehearsal import supported
from ascend_compat.verify.rehearsal.sweep import Swept
from ascend_compat.verify.result import Result

LLAMA, QWEN = "LlamaForCausalLM", "Qwen3ForCausalLM"
ALL = [(name, dtype) for name in (LLAMA, QWEN) for dtype in ("bfloat16", "float16")]
RUN = ("--run", "--vllm", "0.16.0", "--supported")


@pytest.fixture
def bench(bench, monkeypatch):
    def sweep(env, runs):
        for run in runs:
            bench.launches.append(run)
            outcome = bench.outcomes.get(run, "same")
            if isinstance(outcome, BaseException):
                raise outcome
            passed, log = outcome == "same", Path("the.log")
            result = Result("command", passed, None, log, 1.0, calls=Calls(7) if passed else None)
            yield Swept(*run, Record(outcome, "a note"), log, result)

    monkeypatch.setitem(supported.TABLES, "0.14.0rc1", f"{QWEN} {LLAMA}")
    monkeypatch.setattr(running, "sweep_supported", sweep)
    bench.command("--run")
    return bench


def test_each_result_is_written_as_it_comes_and_a_run_resumes(bench):
    bench.outcomes = {ALL[1]: "unproved", ALL[2]: KeyboardInterrupt()}
    assert bench.command(*RUN) == 130
    assert bench.cell()["supported"] == {"bfloat16": {LLAMA: "same"}, "float16": {LLAMA: "unproved"}}
    bench.outcomes.clear()
    assert (bench.command(*RUN), bench.launches) == (0, ALL[2:])
    assert (bench.command(*RUN, QWEN.upper(), "--force"), bench.launches) == (0, ALL[2:])
    bench.command("--format", "supported")
    assert f"| `{LLAMA}` | calls | - | a note |" in bench.out
    assert (bench.command(*RUN, LLAMA), bench.launches) == (0, [ALL[1]])

    bench.write("verify/inside/miniature/shrink.py", "HEADS = 2\n")
    assert (bench.cell()["status"], bench.cell()["stale"]) == ("bridged", ["rehearsal"])
    assert (bench.command(*RUN), bench.launches) == (0, ALL)


def test_a_fault_refuses_that_architecture_in_that_type_only(bench):
    bench.outcomes = {ALL[0]: "unproved", ALL[3]: "differs"}
    bench.command(*RUN)
    (pair,) = load_cells(bench.file, releases=["0.16.0"])
    launches = {(name, dtype): Launch(architectures=[name], dtype=dtype) for name, dtype in ALL}
    assert [run for run in ALL if faults_of(pair.limitations, launches[run])] == [ALL[3]]
    assert pair.status == "bridged"
    for dtype, refusals in (("half", 1), ("bfloat16", 0)):
        question = ask(None, [QWEN, "--dtype", dtype], None, Installed())
        assert len(faults_of(pair.limitations, launch_of(question, Installed()))) == refusals


def test_a_crash_on_the_native_pair_refuses_nothing(bench):
    bench.outcomes = {ALL[0]: "fails"}
    bench.command("--run", "--vllm", "0.14.1", "--supported")
    assert bench.cell("0.14.1")["supported"]["bfloat16"] == {LLAMA: "unproved", QWEN: "same"}


@pytest.mark.parametrize(
    ("args", "cause"),
    [
        ([*RUN, "Other"], f"supports no Other, only {LLAMA}, {QWEN}"),
        ([*RUN, "--chip", "A3"], "Leave it out"),
        ([*RUN, "--plugin", "0.15.0rc1"], "0.15.0rc1 are not recorded"),
        (["--supported"], "Add --run"),
    ],
)
def test_bad_input(bench, args, cause):
    assert (bench.command(*args), bench.launches) == (2, [])
    assert cause in bench.err


def test_each_architecture_has_a_config_and_no_config_is_left_over():
    assert {name for plugin in supported.TABLES for name in supported.supported_by(plugin)} == MODELS.keys()
    assert supported.CHIPS.keys() <= MODELS.keys()


@pytest.mark.sources
@pytest.mark.parametrize("plugin", supported.TABLES)
def test_the_native_pair_has_each_architecture(plugin):
    known = set(architectures(obtain(load_matrix().plugins[plugin].vllm, "vllm").package_dir))
    known |= plugins_architectures(obtain(plugin, "vllm_ascend").package_dir)
    assert set(supported.supported_by(plugin)) <= known
