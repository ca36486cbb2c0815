"""What the repository's own version_matrix.yaml must satisfy."""

from pathlib import Path

import pytest
from packaging.specifiers import SpecifierSet

from ascend_compat import Has
from ascend_compat.apply.request_guard import PROCESSORS
from ascend_compat.matrix.breaks import examine
from ascend_compat.matrix.cells import load_cells
from ascend_compat.matrix.pages import PAGES
from ascend_compat.resolve import probe
from ascend_compat.resolve.features import feature
from ascend_compat.resolve.matrix import load_matrix
from ascend_compat.sources import obtain

ROOT = Path(__file__).parents[2]
FILE = ROOT / "version_matrix.yaml"
MATRIX = load_matrix(FILE)
CELLS = load_cells(FILE)


@pytest.mark.parametrize("page", PAGES)
def test_the_pages_are_current(page):
    assert (ROOT / page).read_text(encoding="utf-8") == PAGES[page](CELLS), (
        "run `ascend-compat matrix --recheck`"
    )


@pytest.mark.parametrize(
    "cell", [cell for cell in CELLS if cell.status == "bridged"], ids=lambda cell: cell.name
)
def test_a_bridged_pair_has_all_that_its_native_pair_has(cell):
    (native,) = (each for each in CELLS if str(each.plugin) == str(cell.plugin) and each.status == "native")
    lost = {id for id, result in native.features.items() if result == "same" != cell.features[id]}
    assert lost <= {"v2-runner"}


def test_every_release_has_its_facts():
    assert all(release.torch and release.code for release in MATRIX.vllm.values())
    for plugin in MATRIX.plugins.values():
        assert plugin.torch and plugin.torch_npu and plugin.cann and SpecifierSet(plugin.python), plugin
        assert plugin.pin in (None, *MATRIX.pins)


@pytest.mark.sources
@pytest.mark.parametrize(("plugin", "vllm"), [cell.releases for cell in CELLS if cell.status == "bridged"])
def test_check_finds_nothing_uncovered_on_a_bridged_pair(plugin, vllm):
    assert examine(plugin, MATRIX.plugins[plugin].vllm, vllm)["open"] == ()


@pytest.mark.sources
@pytest.mark.parametrize("release", sorted({vllm for _, vllm in MATRIX.pairs}))
def test_the_guard_finds_where_requests_come_in(release):
    tree = obtain(release, "vllm").package_dir
    for places in ([f"{each}.process_inputs" for each in PROCESSORS], feature("chat").called_as):
        assert any(probe.hold([Has(place)], "vllm", tree) for place in places), places
