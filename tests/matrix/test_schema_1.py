"""The matrix as it was released, with its results inside it, opens whole and is moved to today's form."""

import shutil
from pathlib import Path

import pytest
import yaml

from ascend_compat.matrix.cells import load_cells
from ascend_compat.matrix.export import as_json
from ascend_compat.matrix.store import editing, write_results
from ascend_compat.resolve.matrix import load_matrix
from ascend_compat.resolve.results import Record, Results, results_file

RELEASED = Path(__file__).parent / "released" / "version_matrix.yaml"
BY_HAND = """
schema: 1
vllm: {0.14.1: {}, 0.15.0: {}, 0.16.0: {}}
plugins: {0.14.0rc1: {vllm: 0.14.1}}
pairs:
  - {plugin: 0.14.0rc1, vllm: 0.14.1, status: bridged, broken: [a thing]}
  - {plugin: 0.14.0rc1, vllm: 0.15.0, status: unsupported, reason: the runner is gone}
  - {plugin: 0.14.0rc1, vllm: 0.16.0, scenarios: {dense: true, moe: false}, errors: {moe: wrong output}}
"""


def migrated(file):
    before = list(map(as_json, load_cells(file)))
    with editing(file):
        pass
    assert yaml.safe_load(file.read_text())["schema"] == 2
    assert list(map(as_json, load_cells(file))) == before
    return load_matrix(file)


def test_every_release_pair_and_result_of_the_released_file_is_kept(tmp_path):
    old = yaml.safe_load(RELEASED.read_text())
    matrix = migrated(Path(shutil.copy(RELEASED, tmp_path)))
    assert (list(matrix.vllm), list(matrix.plugins), list(matrix.pins)) == tuple(
        list(old[section]) for section in ("vllm", "plugins", "pins")
    )
    assert len(matrix.pairs) == len(old["pairs"])
    for row in old["pairs"]:
        results = matrix.results(row["plugin"], row["vllm"])
        assert {id: each.result == "same" for id, each in results.features.items()} == row.get(
            "scenarios", {}
        )
        assert [each.site or each.subject.name for each in results.open or ()] == row.get("open", [])
        assert [f"{id}@{digest}" for id, digest in results.shims.items()] == row.get("shims", "").split()


def test_what_was_written_by_hand_keeps_its_meaning(bench):
    bench.shim("toy", 'since="0.17.0", actions=[Moved("vllm.a", to="vllm.b")]')
    bench.file.write_text(BY_HAND)
    assert migrated(bench.file).pairs["0.14.0rc1", "0.14.1"].broken == ("a thing",)
    assert bench.cell("0.14.1")["status"] == "native"
    assert (bench.cell("0.15.0")["status"], bench.cell("0.15.0")["reason"]) == (
        "unsupported",
        "the runner is gone",
    )
    assert (bench.cell()["status"], bench.cell()["features"]["moe"]) == ("partial", "differs")


def test_results_beside_an_old_file_are_newer_and_are_kept(tmp_path):
    (file := tmp_path / "matrix.yaml").write_text(BY_HAND)
    newer = Results({"dense": Record("fails", "since then")})
    write_results(results_file(tmp_path, "0.14.0rc1", "0.16.0"), newer)
    assert migrated(file).results("0.14.0rc1", "0.16.0").features == newer.features


@pytest.mark.parametrize("link_has_results", [False, True])
def test_through_a_link_the_results_are_found_again_and_the_link_and_mode_stay(tmp_path, link_has_results):
    target, link = tmp_path / "there/matrix.yaml", tmp_path / "matrix.yaml"
    target.parent.mkdir()
    target.write_text(BY_HAND)
    target.chmod(0o640)
    link.symlink_to(target)
    if link_has_results:
        (tmp_path / "results").mkdir()
    assert migrated(link).results("0.14.0rc1", "0.16.0").features["moe"].result == "differs"
    assert results_file((link if link_has_results else target).parent, "0.14.0rc1", "0.16.0").exists()
    assert link.is_symlink() and target.stat().st_mode & 0o777 == 0o640
