import subprocess
import sys
from xml.etree import ElementTree

import pytest

from ascend_compat.errors import CompatError
from ascend_compat.matrix import running
from ascend_compat.resolve.matrix import load_matrix
from tools.merge_matrix import main as merge

PASSED = {"dense": True, "moe": True, "sampled": True}


def raising(error):
    def outcome(*args):
        raise error

    return outcome


def test_a_run_records_its_results_and_a_second_has_nothing_to_do(bench):
    assert bench.command("--run") == 0
    assert len(bench.launches) == 9
    assert [bench.row(vllm)["status"] for vllm in ("0.14.1", "0.16.0")] == ["native", "bridged"]
    assert bench.cell() | {"errors": None} == {
        **{"plugin": "0.14.0rc1", "vllm": "0.16.0", "status": "bridged", "scenarios": PASSED, "errors": None},
        **{"reason": None, "broken": [], "shims": ["toy"], "stale": []},
    }
    assert (bench.command("--run"), bench.launches) == (0, [])
    bench.command("--run", "--force", "--vllm", "v0.16.0", "--scenario", "moe")
    assert bench.launches == [("0.16.0", "moe")]


def test_nothing_else_runs_where_dense_fails(bench):
    bench.command("--run", "--vllm", "0.16.0")
    bench.outcomes["0.16.0", "dense"] = "ImportError: no x in (/home/me/cache/vllm-1/vllm/a.py)\nmore"
    assert bench.command("--run", "--force", "--vllm", "0.16.0") == 1
    assert bench.launches == [("0.16.0", "dense")]
    pair = load_matrix(bench.file).pairs["0.14.0rc1", "0.16.0"]
    assert (pair.status, pair.scenarios) == ("unverified", {"dense": False})
    assert pair.reason == "dense: ImportError: no x in (vllm/a.py)"


@pytest.mark.parametrize("cause", ["scenario", "check", "maintainer", "shim", "not run"])
def test_anything_broken_keeps_a_pair_from_being_bridged(bench, cause):
    if cause == "scenario":
        bench.outcomes["0.16.0", "moe"] = "wrong tokens"
    elif cause == "check":
        bench.uncovered = ["LoRA"]
    elif cause == "maintainer":
        bench.edit(broken=["LoRA"])
    elif cause == "shim":
        bench.shim("toy", 'since="0.16.0", broken=["LoRA"], actions=[Moved("vllm.a", to="vllm.b")]')
    bench.command("--run", *["--scenario", "dense", "--scenario", "sampled"] * (cause == "not run"))
    cell = bench.cell()
    expected = {"scenario": "the moe scenario", "not run": "the moe scenario (not run)"}.get(cause, "LoRA")
    assert (bench.row()["status"], cell["broken"]) == ("partial", [expected])
    assert cell["reason"]


def test_a_pair_is_not_bridged_until_check_has_answered(bench, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(running, "uncovered_features", raising(CompatError("no index")))
        assert bench.command("--run") == 2
    assert bench.row()["status"] == "unverified"
    assert (bench.command("--recheck"), bench.launches) == (0, [])
    assert bench.row()["status"] == "bridged"


def test_a_typed_pass_does_not_count(bench):
    bench.edit(status="bridged")
    assert bench.cell()["status"] == "unverified"


@pytest.mark.parametrize(
    ("name", "fields"),
    [
        ("toy", 'since="0.16.0", actions=[Moved("vllm.a", to="vllm.elsewhere")]'),
        ("toy", 'since="0.17.0", actions=[Moved("vllm.a", to="vllm.b")]'),
        ("toy_added", 'since="0.16.0", actions=[Moved("vllm.c", to="vllm.d")]'),
    ],
)
def test_a_result_is_stale_from_a_change_of_shims_until_it_is_rerun(bench, name, fields):
    bench.command("--run")
    bench.shim(name, fields)
    cell = bench.cell()
    assert (cell["status"], cell["stale"]) == ("unverified", [name.replace("_", "-")])
    assert bench.cell("0.15.0")["status"] == "bridged"
    bench.command("--recheck")
    assert (bench.row()["status"], bench.row()["stale"]) == ("unverified", True)
    bench.command("--run")
    assert bench.launches == [("0.16.0", name) for name in PASSED]
    assert bench.row()["status"] == "bridged" and "stale" not in bench.row()


def test_a_shim_edited_during_the_run_leaves_it_stale(bench):
    edited = 'since="0.16.0", actions=[Moved("vllm.a", to="vllm.z")]'
    bench.outcomes["0.16.0", "dense"] = lambda: bench.shim("toy", edited)
    bench.command("--run")
    assert bench.row()["status"] == "unverified"


def test_an_unsupported_pair_is_not_launched(bench):
    bench.edit("0.15.0", status="unsupported", reason="the runner is gone")
    bench.shim("toy", 'since="0.16.0", unsupported="so is the worker"')
    assert bench.command("--run") == 0
    assert {vllm for vllm, _ in bench.launches} == {"0.14.1"}
    pairs = load_matrix(bench.file).pairs.values()
    assert [pair.reason for pair in pairs if pair.status == "unsupported"] == [
        "the runner is gone",
        "so is the worker",
    ]
    bench.shim("toy")
    bench.outcomes["0.16.0", "dense"] = lambda: None if bench.row()["status"] == "unverified" else "refused"
    bench.command("--run")
    assert [bench.row(vllm)["status"] for vllm in ("0.15.0", "0.16.0")] == ["unsupported", "bridged"]


def test_an_interrupted_run_keeps_what_it_had_and_resumes(bench, tmp_path):
    bench.outcomes["0.15.0", "sampled"] = raising(KeyboardInterrupt())
    assert bench.command("--run", "--junit", tmp_path / "out/report.xml") == 130
    assert bench.row("0.15.0")["scenarios"] == {"dense": True, "moe": True}
    assert ElementTree.parse(tmp_path / "out/report.xml").getroot().get("skipped") == "4"
    bench.outcomes.clear()
    bench.command("--run")
    assert bench.launches == [("0.15.0", "sampled"), *(("0.16.0", name) for name in PASSED)]


def test_an_edit_by_hand_during_a_run_is_kept(bench):
    bench.outcomes["0.16.0", "moe"] = lambda: bench.edit(reason="a: [note], #1\n\n'é'", broken=["LoRA, x"])
    bench.command("--run")
    assert bench.row().items() >= {"reason": "a: [note], #1\n\n'é'", "broken": ["LoRA, x"]}.items()
    assert bench.row()["scenarios"] == PASSED


def test_writers_in_parallel_lose_nothing(bench):
    code = """if True:
        import sys, pathlib
        from ascend_compat.matrix import derive, record
        for i in range(10):
            where = pathlib.Path(sys.argv[1]), "0.14.0rc1", "0.15.0", derive.Selection({})
            record.record_scenario(*where, f"{sys.argv[2]}{i}", True, None)
    """
    writers = [subprocess.Popen([sys.executable, "-c", code, bench.file, name]) for name in "abc"]
    while any(writer.poll() is None for writer in writers):
        assert len(load_matrix(bench.file).pairs) == 3
    assert len(bench.row("0.15.0")["scenarios"]) == 30


def test_shards_share_the_pairs_out(bench):
    ran = []
    for shard in ("1/2", "2/2"):
        bench.command("--run", "--force", "--scenario", "dense", "--shard", shard)
        ran += bench.launches
    assert sorted(vllm for vllm, _ in ran) == ["0.14.1", "0.15.0", "0.16.0"]


def test_a_pair_without_a_row_is_added_by_running_it(bench):
    pair = ("--plugin", "0.15.0rc1", "--vllm", "0.16.0")
    assert bench.command(*pair) == 0
    assert len(load_matrix(bench.file).pairs) == 3
    bench.command("--run", *pair)
    assert load_matrix(bench.file).pairs["0.15.0rc1", "0.16.0"].status == "bridged"


def test_junit(bench, tmp_path):
    bench.outcomes["0.15.0", "dense"] = "\x1b[31m<wrong> & worse"
    bench.outcomes["0.16.0", "sampled"] = raising(CompatError("the native pair failed"))
    assert bench.command("--run", "--junit", tmp_path / "report.xml") == 2
    report = ElementTree.parse(tmp_path / "report.xml").getroot()
    assert [report.get(count) for count in ("tests", "failures", "errors", "skipped")] == ["9", "1", "1", "2"]
    assert report.find(".//failure").get("message").endswith("<wrong> & worse")
    assert bench.cell()["reason"] == "sampled: the native pair failed"


def test_a_run_with_skipped_shims_is_refused(bench, monkeypatch):
    monkeypatch.setenv("ASCEND_COMPAT_SKIP", "toy")
    assert (bench.command("--run"), bench.launches) == (2, [])


def test_copies_that_ran_one_pair_each_are_merged(bench, tmp_path):
    bench.command("--run", "--vllm", "0.15.0")
    base = bench.file.read_text()
    bench.outcomes["0.15.0", "moe"] = "wrong tokens"
    for vllm in ("0.15.0", "0.16.0"):
        bench.command("--run", "--force", "--vllm", vllm)
        bench.file.rename(tmp_path / vllm)
        bench.file.write_text(base)
    assert merge([str(tmp_path / "0.15.0"), str(tmp_path / "0.16.0"), "--into", str(bench.file)]) == 1
    assert bench.capsys.readouterr().out.startswith("0.14.0rc1 on 0.15.0: moe no longer passes")
    assert [bench.row(vllm)["status"] for vllm in ("0.15.0", "0.16.0")] == ["partial", "bridged"]
