import pytest

from tests.real import pair
from tests.real.harness import proves


@proves(
    "offloading-waits-for-stores",
    plugin="0.13.0",
    vllm="0.14.1",
    fails_with="takes 2 positional arguments but 3",
)
def test_offloading_is_refused():
    from ascend_compat import UnsupportedError

    with pair.one_rank() as config:
        from vllm_ascend.kv_offload.npu import NPUOffloadingSpec

        with pytest.raises(UnsupportedError, match="KV offloading"):
            NPUOffloadingSpec(config, None)
