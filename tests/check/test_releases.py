import pytest

from ascend_compat import check
from ascend_compat.resolve.matrix import load_matrix
from ascend_compat.sources import obtain

pytestmark = pytest.mark.sources
NATIVE = [(name, release.vllm) for name, release in load_matrix().plugins.items() if release.vllm]


@pytest.fixture
def cache():
    """These use the real cache, where the releases are."""


@pytest.mark.parametrize(("plugin", "vllm"), NATIVE)
def test_staying_on_one_vllm_breaks_nothing(plugin, vllm):
    source = obtain(vllm, "vllm")
    report = check.run(obtain(plugin, "vllm_ascend"), source, source, shims=False)
    assert (report.findings, report.unreadable) == ((), ())


def test_a_fault_of_a_native_pair():
    report = check.run(obtain("0.24.0rc1", "vllm_ascend"), None, obtain("0.24.0", "vllm"), shims=False)
    assert "vllm.v1.kv_offload.abstract" in {finding.symbol for finding in report.findings}
