"""What the repository's own version_matrix.yaml must satisfy."""

from pathlib import Path

import pytest
from packaging.specifiers import SpecifierSet

from ascend_compat.matrix.cells import load_cells
from ascend_compat.matrix.picture import draw
from ascend_compat.matrix.running import uncovered_features
from ascend_compat.matrix.store import PICTURE
from ascend_compat.resolve.matrix import load_matrix

ROOT = Path(__file__).parents[2]
FILE = ROOT / "version_matrix.yaml"
MATRIX = load_matrix(FILE)


def test_the_picture_is_current():
    fix = f"run `ascend-compat matrix --format svg > {PICTURE}`"
    assert (ROOT / PICTURE).read_text(encoding="utf-8") == draw(MATRIX), fix


def test_every_status_follows_from_its_record_and_the_shims_of_today():
    derived = {(cell.plugin, cell.vllm): (cell.status, bool(cell.stale)) for cell in load_cells(FILE)}
    stored = {key: (pair.status, pair.stale) for key, pair in MATRIX.pairs.items()}
    assert stored == derived, "run `ascend-compat matrix --run`, or --recheck to mark the results stale"


def test_every_release_has_its_facts():
    assert all(release.torch and release.code for release in MATRIX.vllm.values())
    for plugin in MATRIX.plugins.values():
        assert plugin.torch and plugin.torch_npu and plugin.cann and SpecifierSet(plugin.python), plugin
        assert plugin.pin in (None, *MATRIX.pins)


@pytest.mark.sources
@pytest.mark.parametrize(
    ("plugin", "vllm"), [key for key, p in MATRIX.pairs.items() if p.status == "bridged"]
)
def test_check_finds_nothing_uncovered_on_a_bridged_pair(plugin, vllm):
    assert uncovered_features(plugin, MATRIX.plugins[plugin].vllm, vllm) == []
