"""Real commits of both sides. Set VLLM_CLONE and VLLM_ASCEND_CLONE to clones of their main branches."""

import os

import pytest
from plugin_history import moves

from ascend_compat.resolve.evidence import gated_releases
from ascend_compat.resolve.identify import identify
from ascend_compat.resolve.matrix import load_matrix
from ascend_compat.sources import git, obtain
from ascend_compat.support.assessment import assess

VLLM, PLUGIN = os.environ.get("VLLM_CLONE"), os.environ.get("VLLM_ASCEND_CLONE")
pytestmark = pytest.mark.skipif(not (VLLM and PLUGIN), reason="needs VLLM_CLONE and VLLM_ASCEND_CLONE")


def pair(plugin, vllm):
    return assess(
        identify(obtain(vllm, "vllm").package_dir),
        identify(obtain(f"{PLUGIN}@{plugin}", "vllm_ascend").package_dir),
    )


def breaks(found):
    return [each.id for each in found.shims if any(probe.package == "vllm" for probe in each.shim.when)]


@pytest.fixture(scope="module")
def first_with():
    return {move.pin: move.commit for move in reversed(list(moves(PLUGIN)))}


@pytest.mark.sources
@pytest.mark.parametrize("pin", load_matrix().pins)
def test_a_commit_on_its_pin_or_its_tag_gets_no_shim_for_a_break(first_with, pin):
    if git.run(VLLM, "cat-file", "-e", pin).returncode or pin not in first_with:
        pytest.skip("the clones do not hold this pin")
    pinned = pair(first_with[pin], f"{VLLM}@{pin}")
    assert (pinned.status, breaks(pinned)) == ("native", [])
    if not pinned.plugin.written_for:  # a commit without version gates runs on its pin alone
        assert not gated_releases(pinned.plugin.path)
        return
    tagged = pair(first_with[pin], pinned.plugin.written_for)
    assert tagged.status == "native"
    assert breaks(tagged) == [] or tagged.plugin.fork_of
