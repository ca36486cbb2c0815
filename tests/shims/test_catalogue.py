"""Rules that hold for every shim."""

import re
import shutil
from pathlib import Path

import pytest
from packaging.version import Version

from ascend_compat.resolve import probe
from ascend_compat.resolve.catalogue import load_catalogue
from ascend_compat.resolve.identify import identify
from ascend_compat.resolve.matrix import load_matrix
from ascend_compat.sources import obtain
from ascend_compat.support.assessment import assess

MATRIX = load_matrix()
CATALOGUE = load_catalogue()
PROOFS = Path(__file__).parents[1] / "real" / "shims"


@pytest.mark.parametrize("entry", CATALOGUE, ids=lambda entry: entry.id)
def test_a_shim_is_described_filed_and_proved(entry):
    assert entry.summary
    assert entry.file.parent.name == "v" + entry.shim.since.replace(".", "_")
    for release in filter(
        None, (entry.shim.since, entry.shim.until)
    ):  # a change on main is the next release's
        assert release in MATRIX.vllm or Version(release) > max(map(Version, MATRIX.vllm))
    first = entry.shim.plugins_from and entry.shim.plugins_from.removesuffix(".dev0")  # the commits before it
    assert {first, entry.shim.adapted_in} <= {None, *MATRIX.plugins}
    proof = PROOFS / entry.file.parent.name / f"test_{entry.file.name}"
    assert proof.exists(), "it has no test on real releases"
    assert set(re.findall(r'proves\(\s*"([\w-]+)"', proof.read_text())) == {entry.id}


def test_no_proof_outlives_its_shim():
    assert len(list(PROOFS.rglob("test_*.py"))) == len(CATALOGUE)


@pytest.mark.sources
@pytest.mark.parametrize("release", MATRIX.vllm)
def test_probes_agree_with_the_matrix_on_every_vllm(release):
    tree = obtain(release, "vllm").package_dir
    assert (identify(tree, MATRIX).release, identify(tree, MATRIX).exact) == (release, True)
    by_probe = [entry.id for entry in CATALOGUE if probe.hold(entry.shim.when, "vllm", tree)]
    assert by_probe == [entry.id for entry in CATALOGUE if entry.shim.span.has_vllm(release)]


@pytest.mark.sources
@pytest.mark.parametrize("release", MATRIX.plugins)
def test_probes_agree_with_the_matrix_on_every_plugin(release):
    tree = obtain(release, "vllm_ascend").package_dir
    assert (identify(tree, MATRIX).release, identify(tree, MATRIX).exact) == (release, True)
    in_range = [entry for entry in CATALOGUE if entry.shim.span.has_plugin(release)]
    assert [entry.id for entry in in_range if not probe.hold(entry.shim.when, "vllm_ascend", tree)] == []


@pytest.mark.sources
@pytest.mark.parametrize("edited", [False, True])
def test_the_same_code_under_misleading_labels_gets_the_same_shims(tmp_path, edited):
    plugin = identify(obtain("0.14.0rc1", "vllm_ascend").package_dir, MATRIX)
    real = obtain("0.16.0", "vllm").package_dir
    expected = assess(identify(real, MATRIX), plugin, MATRIX, CATALOGUE).shims
    assert "rejection-sampling-takes-logits" in [entry.id for entry in expected]

    copy = Path(shutil.copytree(real, tmp_path / "vllm", ignore=shutil.ignore_patterns("*.json", "*.pyc")))
    if edited:
        (copy / "vendor_extra.py").write_text("x = 1")
    for label in ["0.14.1", "0.1.dev1+gd7de043d5", "0.16.0rc1.dev78+gb6bb2842c", "0.35.0+empty", "dev"]:
        (copy / "_version.py").write_text(f"__version__ = version = {label!r}")
        pair = assess(identify(copy, MATRIX), plugin, MATRIX, CATALOGUE)
        assert (pair.shims, pair.vllm.release) == (expected, None if edited else "0.16.0"), label
