import pytest

from tests.real.harness import proves


@proves("offloading-takes-flat-caches", plugin="0.18.0", vllm="0.19.1", fails_with=r"kv_offload\.backends")
def test_npu_offloading_is_refused():
    from vllm_ascend.kv_offload.npu import NPUOffloadingSpec

    from ascend_compat import UnsupportedError

    with pytest.raises(UnsupportedError, match="KV offloading"):
        NPUOffloadingSpec(None)
