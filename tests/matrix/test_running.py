import json
import shutil
import subprocess
import sys
from xml.etree import ElementTree

import pytest

from ascend_compat.declare.subjects import Uses
from ascend_compat.errors import CompatError
from ascend_compat.matrix import running
from ascend_compat.resolve.matrix import load_matrix
from ascend_compat.resolve.results import Break
from tools.merge_matrix import main as merge

RUN = ["dense", "lora", "moe", "v2-runner"]
MOVED = 'since="0.16.0", actions=[Moved("vllm.a", to="vllm.b")]'


def raising(error):
    def outcome(*args):
        raise error

    return outcome


def test_a_run_records_its_results_and_a_second_has_nothing_to_do(bench):
    written = bench.file.read_text()
    assert bench.command("--run") == 0
    assert len(bench.launches) == 12
    assert bench.cell("0.14.1")["status"] == "native"
    assert bench.cell() == {
        **{"plugin": "0.14.0rc1", "vllm": "0.16.0", "status": "bridged", "reason": None},
        **{"features": {**dict.fromkeys(RUN, "same"), "rfork": "unproved"}, "models": {}},
        **{"scenarios": dict.fromkeys(RUN, True), "errors": {}, "broken": [], "shims": ["toy"], "stale": []},
        **{"chips": {"A2": dict.fromkeys(RUN, "same")}, "supported": {}, "deployments": {}, "cards": {}},
        "calls": {"chips": {"A2": dict.fromkeys(RUN)}, "models": {}, "supported": {}},
        "limitations": [
            {
                "subject": "rfork",
                "cause": "unproved",
                "evidence": "the stand-in has neither its planner nor YuanRong's transfer engine",
                "remedy": "Turn off rfork, or use vllm-ascend 0.14.0rc1 on vLLM 0.14.1.",
            },
            *(
                {
                    "subject": subject,
                    "cause": "unproved",
                    "evidence": "it has not been run",
                    "remedy": "Use vllm-ascend 0.14.0rc1 on vLLM 0.14.1.",
                }
                for subject in ("architecture", "chip-a3", "chip-a6")
            ),
        ],
    }
    assert bench.file.read_text() == written
    assert (bench.file.parent / "results/0.14.0rc1/0.16.0.json").is_file()
    assert (bench.command("--run"), bench.launches) == (0, [])
    bench.command("--run", "--force", "--vllm", "v0.16.0", "--scenario", "moe")
    assert bench.launches == [("0.16.0", "moe")]


def test_a_pair_on_which_no_engine_starts_is_unsupported_until_one_does(bench):
    bench.command("--run", "--vllm", "0.16.0")
    bench.outcomes["0.16.0", "dense"] = "ImportError: no x in (/home/me/cache/vllm-1/vllm/a.py)\nmore"
    assert bench.command("--run", "--force", "--vllm", "0.16.0") == 1
    assert [name for vllm, name in bench.launches if vllm == "0.16.0"] == ["dense"]
    cell = bench.cell()
    assert (cell["status"], cell["scenarios"]) == ("unsupported", {"dense": False})
    assert cell["reason"] == "dense: ImportError: no x in (vllm/a.py)"
    bench.outcomes.clear()
    bench.command("--run")
    assert bench.cell()["status"] == "bridged"


def test_a_crash_that_the_native_pair_shares_is_not_the_pairs(bench):
    bench.outcomes = {(vllm, "dense"): "TypeError" for vllm in ("0.14.1", "0.16.0")}
    bench.command("--run", "--vllm", "0.16.0")
    assert bench.cell()["status"] == "unverified"


def test_what_does_not_pass_natively_is_not_run_and_not_held_against_a_pair(bench):
    bench.outcomes["0.14.1", "lora"] = "NotImplementedError"
    assert bench.command("--run") == 0
    assert ("0.16.0", "lora") not in bench.launches
    assert (bench.cell()["status"], bench.cell()["features"]["lora"]) == ("bridged", "unproved")


@pytest.mark.parametrize(
    ("cause", "result"),
    [
        ("wrong", "differs"),
        ("crash", "fails"),
        ("maintainer", "refused"),
        ("shim", "refused"),
        ("not run", "unproved"),
    ],
)
def test_a_feature_short_of_the_native_pair_keeps_it_from_being_bridged(bench, cause, result):
    if cause in ("wrong", "crash"):
        bench.outcomes["0.16.0", "lora"] = cause
    elif cause == "maintainer":
        bench.edit(broken=["LoRA"])
    elif cause == "shim":
        bench.shim("toy", f'{MOVED}, broken=["lora"]')
    bench.command("--run", *["--scenario=moe", "--scenario=v2-runner"] * (cause == "not run"))
    cell = bench.cell()
    assert (cell["status"], cell["features"]["lora"]) == ("partial", result)
    assert [*map(str.lower, cell["broken"])] == ["lora"] * (cause != "not run") and cell["reason"]


def test_the_v2_runner_alone_may_be_refused(bench):
    bench.shim("toy", f'{MOVED}, broken=["v2-runner"]')
    bench.command("--run")
    assert (bench.cell()["status"], bench.cell()["broken"]) == ("bridged", ["v2-runner"])


def test_a_break_refuses_its_feature_unless_that_was_seen_to_work(bench):
    bench.uncovered = [Break(Uses("lora"), "no such name"), Break(Uses("rfork"), "no such module")]
    bench.command("--run")
    cell = bench.cell()
    assert (cell["status"], cell["features"]["lora"], cell["features"]["rfork"]) == (
        "partial",
        "same",
        "refused",
    )


def test_a_pair_is_not_bridged_until_check_has_answered(bench, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(running, "examine", raising(CompatError("no index")))
        assert bench.command("--run") == 2
    assert bench.cell()["status"] == "partial"
    assert (bench.command("--recheck"), bench.launches) == (0, [])
    assert bench.cell()["status"] == "bridged"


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
    bench.acting = dict.fromkeys(RUN, ())
    bench.command("--run")
    assert bench.launches == [("0.16.0", name) for name in RUN]
    assert bench.cell()["status"] == "bridged"


def test_only_a_shim_that_acted_in_a_run_or_now_might_makes_it_stale(bench):
    bench.acting = dict.fromkeys(["dense", "moe", "v2-runner"], ())
    bench.command("--run")
    bench.shim("toy_setting", 'since="0.16.0", actions=[Setting("old", to="new")]')
    bench.shim("toy", f"{MOVED}, upstream_pr=1")
    assert bench.cell()["status"] == "bridged"
    bench.shim("toy", 'since="0.16.0", actions=[Moved("vllm.a", to="vllm.elsewhere")]')
    assert [id for id in RUN if bench.cell()["features"][id] != "same"] == ["lora"]
    bench.shim("toy", 'since="0.16.0", actions=[Moved("vllm.other", to="vllm.b")]')
    assert bench.cell()["status"] == "unverified"


@pytest.mark.parametrize("outcome", ["wrong tokens", "a crash"])
def test_a_fault_stays_until_a_run_passes(bench, outcome):
    bench.outcomes["0.16.0", "lora"] = outcome
    bench.command("--run")
    fault = bench.cell()["features"]["lora"]
    assert fault in ("differs", "fails")

    bench.shim("toy_added", 'since="0.16.0", actions=[Moved("vllm.c", to="vllm.d")]')
    assert bench.cell()["features"]["lora"] == fault
    for other in ({("0.16.0", "dense"): "no engine"}, {("0.14.1", "lora"): "a limit of the stand-in"}):
        bench.outcomes = other
        bench.command("--run", "--force", "--vllm", "0.14.1")
        bench.command("--run", "--force", "--vllm", "0.16.0")
        assert bench.cell()["features"]["lora"] == fault

    bench.outcomes.clear()
    bench.command("--run")
    assert (bench.cell()["status"], bench.cell()["features"]["lora"]) == ("bridged", "same")


def test_wrong_output_on_the_native_pair_is_refused_there_and_on_the_plugins_other_pairs(bench):
    bench.outcomes["0.14.1", "lora"] = "wrong output: other tokens"
    bench.command("--run")
    assert [bench.cell(vllm)["features"]["lora"] for vllm in ("0.14.1", "0.16.0")] == ["differs"] * 2


def test_a_shim_edited_during_the_run_leaves_it_stale(bench):
    edited = 'since="0.16.0", actions=[Moved("vllm.a", to="vllm.z")]'
    bench.outcomes["0.16.0", "moe"] = lambda: bench.shim("toy", edited)
    bench.command("--run")
    assert bench.cell()["status"] == "unverified"


def test_a_pair_that_is_declared_unsupported_is_not_launched(bench):
    bench.edit("0.15.0", broken=["dense"], reason="the runner is gone")
    bench.shim("toy", 'since="0.16.0", unsupported="so is the worker"')
    assert bench.command("--run") == 0
    assert {vllm for vllm, _ in bench.launches} == {"0.14.1"}
    assert [(cell["status"], cell["reason"]) for cell in map(bench.cell, ("0.15.0", "0.16.0"))] == [
        ("unsupported", "the runner is gone"),
        ("unsupported", "so is the worker"),
    ]


def test_an_interrupted_run_keeps_what_it_had_and_resumes(bench, tmp_path):
    bench.outcomes["0.15.0", "moe"] = raising(KeyboardInterrupt())
    assert bench.command("--run", "--junit", tmp_path / "out/report.xml") == 130
    assert bench.cell("0.15.0")["scenarios"] == {"dense": True, "lora": True}
    assert ElementTree.parse(tmp_path / "out/report.xml").getroot().get("skipped") == "6"
    bench.outcomes.clear()
    bench.command("--run")
    assert bench.launches == [("0.15.0", "moe"), ("0.15.0", "v2-runner"), *(("0.16.0", name) for name in RUN)]


def test_an_edit_by_hand_during_a_run_is_kept(bench):
    by_hand = {"reason": "a: [note], #1\n\n'é'", "broken": ["LoRA, x"]}
    bench.outcomes["0.16.0", "moe"] = lambda: bench.edit(**by_hand)
    bench.command("--run")
    bench.command("--run", "--plugin", "0.15.0rc1", "--vllm", "0.16.0")  # a new row rewrites the file
    assert bench.row().items() >= by_hand.items()


def test_writers_in_parallel_lose_nothing(tmp_path):
    code = """if True:
        import sys, pathlib
        from ascend_compat.matrix.record import Record, Recorder
        for i in range(10):
            Recorder(pathlib.Path(sys.argv[1]), {}, "").add(f"{sys.argv[2]}{i}", Record("same"))
    """
    file = tmp_path / "pair.json"
    writers = [subprocess.Popen([sys.executable, "-c", code, file, name]) for name in "abc"]
    while any(writer.poll() is None for writer in writers):
        assert not file.exists() or json.loads(file.read_text())["schema"] == 3
    assert len(json.loads(file.read_text())["features"]) == 30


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
    assert ("0.15.0rc1", "0.16.0") in load_matrix(bench.file).pairs
    assert "bridged" in bench.out.splitlines()[0]


def test_a_killed_engine_erases_no_pass(bench):
    bench.command("--run")
    before = bench.cell()
    bench.outcomes["0.16.0", "dense"] = CompatError("the engine was killed by SIGKILL")
    assert bench.command("--run", "--force") == 2
    assert bench.cell() == before and before["status"] == "bridged"


def test_junit(bench, tmp_path):
    bench.outcomes["0.15.0", "dense"] = "\x1b[31m<wrong> & worse"
    bench.outcomes["0.16.0", "moe"] = CompatError("the native pair failed")
    assert bench.command("--run", "--junit", tmp_path / "report.xml") == 2
    report = ElementTree.parse(tmp_path / "report.xml").getroot()
    assert [report.get(count) for count in ("tests", "failures", "errors", "skipped")] == [
        "12",
        "1",
        "1",
        "3",
    ]
    assert report.find(".//failure").get("message").endswith("<wrong> & worse")


def test_a_run_with_skipped_shims_is_refused(bench, monkeypatch):
    monkeypatch.setenv("ASCEND_COMPAT_SKIP", "toy")
    assert (bench.command("--run"), bench.launches) == (2, [])


@pytest.mark.parametrize(
    "text",
    [
        "{",
        "[]",
        "[" * 5000,
        '{"schema": 2}',
        '{"schema": 3}',
        '{"schema": 1, "features": {"a": {"result": "ok"}}}',
    ],
)
def test_damaged_results_are_named(bench, text):
    bench.command("--run")
    (bench.file.parent / "results/0.14.0rc1/0.16.0.json").write_text(text)
    assert bench.command() == 2
    assert "0.16.0.json cannot be read" in bench.err


def test_copies_that_ran_one_pair_each_are_merged(bench, tmp_path):
    bench.command("--run", "--vllm", "0.15.0")
    bench.outcomes["0.15.0", "moe"] = "wrong tokens"
    copies, own = [tmp_path / vllm / bench.file.name for vllm in ("0.15.0", "0.16.0")], bench.file
    for copy in copies:
        bench.file = copy
        shutil.copytree(own.with_name("results"), bench.file.with_name("results"))
        shutil.copy(own, bench.file)
        bench.command("--run", "--force", "--vllm", bench.file.parent.name)
    bench.file = own
    assert merge([*map(str, copies), "--into", str(own)]) == 1
    assert bench.capsys.readouterr().out.startswith("0.14.0rc1 on 0.15.0: moe no longer passes")
    assert [bench.cell(vllm)["status"] for vllm in ("0.15.0", "0.16.0")] == ["partial", "bridged"]
