"""A change to our own code makes stale the passes that it could affect, and no others."""

import json

import pytest

from ascend_compat.declare.subjects import Uses
from ascend_compat.resolve import digest, own_code
from ascend_compat.resolve.matrix import load_matrix
from ascend_compat.resolve.results import Break
from ascend_compat.support.assessment import assess_releases
from ascend_compat.verify.calls import Calls

RUN = ["dense", "lora", "moe", "v2-runner"]
OPS, TINY = "verify/standin/ops", "verify/inside/tiny"
FILES = {
    "apply/engine.py": RUN,
    "apply/guard.py": [],
    "apply/ray_workers.py": [],
    "declare/actions.py": RUN,
    "declare/trial.py": RUN,
    "features/lora.py": ["lora"],
    "differences/new_order.py": ["moe"],
    "differences/other.py": [],
    "verify/standin/device.py": RUN,
    "verify/standin/xlite.py": ["v2-runner"],  # its run does not say what it used
    f"{OPS}/registry.py": RUN,
    f"{OPS}/attention.py": RUN,
    f"{OPS}/moe.py": ["moe", "v2-runner"],
    f"{OPS}/quantised.py": ["moe", "v2-runner"],  # moe.py imports it
    f"{TINY}/__main__.py": RUN,
    f"{TINY}/derived.py": ["lora"],
    f"{TINY}/sparse.py": [],
    f"{TINY}/weights.py": RUN,
    "verify/inside/connector.py": ["lora"],  # its file names it
    "verify/inside/peer.py": [],
    "verify/inside/witness.py": RUN,
    "verify/inside/miniature/shrink.py": [],
}


@pytest.fixture
def ran(bench):
    for name in FILES:
        if not name.startswith("features/"):
            bench.write(name, "SIZE: int = 1\n")
    bench.write(f"{OPS}/moe.py", "from . import quantised\n")
    bench.write(f"{TINY}/__main__.py", "from ascend_compat.verify.inside.tiny import derived, sparse\n")
    append(bench, "features/lora.py", 'MODULE = "ascend_compat.verify.inside.connector"\n')
    used = (f"{OPS}/attention.py", "verify/standin/graphs.py")
    bench.more = {
        "dense": {"used": used, "calls": Calls(400)},
        "lora": {"used": used},
        "moe": {"used": (*used, f"{OPS}/moe.py"), "calls": Calls(500, ("new-order",))},
    }
    bench.command("--run", "--vllm", "0.16.0")
    return bench


def unproved(bench, vllm="0.16.0"):
    features = bench.cell(vllm)["features"]
    return [id for id in RUN if features[id] != "same"]


def append(bench, name, text):
    file = bench.file.parent / name
    before = file.read_text()
    file.write_text(before + text)
    return lambda: file.write_text(before)


def test_a_change_outdates_what_it_could_affect_until_it_is_undone(ran):
    for name, affected in FILES.items():
        undo = append(ran, name, "MORE = 2\n")
        assert unproved(ran) == affected, name
        undo()
    assert ran.cell()["status"] == "bridged"


def test_comments_docstrings_and_the_words_of_a_feature_are_no_change(ran):
    for name in FILES:
        append(ran, name, '\n# A comment.\n"""A docstring."""\n')
    lora = (ran.file.parent / "features/lora.py").read_text()
    ran.write("features/lora.py", lora.replace('flag="', 'flag="the flag '))
    assert ran.cell()["status"] == "bridged"


def test_an_operators_annotation_is_its_schema(ran):
    ran.write(f"{OPS}/quantised.py", "SIZE: float = 1\n")
    assert unproved(ran) == ["moe", "v2-runner"]


def test_a_deleted_difference_is_named_and_only_its_passes_are_run_again(ran):
    (ran.file.parent / "differences/new_order.py").unlink()
    assert (ran.cell()["status"], ran.cell()["stale"]) == ("partial", ["differences/new_order.py"])
    ran.more["moe"]["calls"] = Calls(500)
    ran.command("--run", "--vllm", "0.16.0")
    assert [name for vllm, name in ran.launches if vllm == "0.16.0"] == ["moe"]
    assert ran.cell()["status"] == "bridged"


def test_an_edit_during_the_run_leaves_it_stale(ran):
    ran.outcomes["0.16.0", "moe"] = lambda: ran.write(f"{OPS}/quantised.py", "SIZE = 3\n")
    ran.command("--run", "--force", "--vllm", "0.16.0", "--scenario", "moe")
    assert "moe" in unproved(ran)


def test_a_fault_is_never_stale(ran):
    ran.outcomes["0.16.0", "lora"] = "wrong output"
    ran.command("--run", "--force", "--vllm", "0.16.0", "--scenario", "lora")
    append(ran, "apply/engine.py", "MORE = 2\n")
    assert ran.cell()["features"]["lora"] == "differs"


def test_what_crashed_natively_is_tried_again_once_the_stand_in_changes(bench):
    bench.outcomes["0.14.1", "lora"] = "NotImplementedError"
    bench.command("--run", "--vllm", "0.16.0")
    bench.outcomes.clear()
    bench.command("--run", "--vllm", "0.16.0")
    assert bench.launches == []
    bench.write(f"{OPS}/lora.py", "SIZE = 1\n")
    bench.command("--run", "--vllm", "0.16.0")
    assert bench.cell()["features"]["lora"] == "same"


def test_rerunning_one_feature_does_not_get_the_others_refused(bench):
    bench.uncovered = [Break(Uses("lora"), "no such name")]
    bench.command("--run", "--vllm", "0.16.0")
    bench.shim("toy_added", 'since="0.16.0", actions=[Moved("vllm.c", to="vllm.d")]')
    bench.command("--run", "--vllm", "0.16.0", "--scenario", "moe")
    cell = bench.cell()
    assert [cell["features"][id] for id in RUN] == ["same", "unproved", "same", "unproved"]
    assert (cell["broken"], cell["stale"]) == ([], ["toy-added"])


def test_results_of_schema_2_count_until_they_are_run_again(ran):
    file = ran.file.parent / "results/0.14.0rc1/0.16.0.json"
    data = json.loads(file.read_text())
    del data["chips"], data["supported"]
    old = ("result", "note", "stack", "shims", "expected")
    data["features"] = {id: {k: row[k] for k in old if k in row} for id, row in data["features"].items()}
    file.write_text(json.dumps(data | {"schema": 2}))
    append(ran, "apply/engine.py", "MORE = 2\n")
    assert (ran.cell()["status"], ran.cell()["calls"]["chips"]) == ("bridged", {"A2": dict.fromkeys(RUN)})
    ran.command("--run", "--vllm", "0.16.0")
    assert [name for vllm, name in ran.launches if vllm == "0.16.0"] == RUN


def test_the_matrix_says_which_passes_compared_device_calls(ran):
    calls = ran.cell()["calls"]["chips"]["A2"]
    assert (calls["moe"], calls["lora"]) == ({"compared": 500, "declared": ["new-order"]}, None)
    ran.command("--vllm", "0.16.0")
    assert "4 same (2 by device calls, 2 by output only)" in ran.out


def test_a_launch_parses_nothing_that_is_unchanged_and_a_native_one_reads_nothing(ran, monkeypatch):
    matrix = load_matrix(ran.file)
    monkeypatch.setattr(digest.ast, "parse", None)
    assert assess_releases("0.14.0rc1", "0.16.0", matrix).status == "bridged"
    monkeypatch.setattr(own_code, "sources", None)
    assert assess_releases("0.14.0rc1", "0.14.1", matrix).status == "native"
    monkeypatch.undo()  # pytest itself parses
