import os

import pytest

from ascend_compat import UnsupportedError
from tests.real import pair
from tests.real.harness import on_pair


def config_with(kind, cross_layers):
    from vllm.config import KVTransferConfig

    transfer = KVTransferConfig(
        kv_connector="BlockStore",
        kv_connector_module_path="ascend_compat.verify.inside.connector",
        kv_role="kv_consumer",
        kv_connector_extra_config={"enable_cross_layers_blocks": cross_layers},
    )
    return pair.engine_config(kind, kv_transfer_config=transfer, enable_prefix_caching=False)


def plan_a_hybrid_cache(config):
    import torch
    from vllm.v1.core.kv_cache_utils import get_kv_cache_config_from_groups
    from vllm.v1.kv_cache_interface import FullAttentionSpec, KVCacheGroupSpec, MambaSpec

    attention = FullAttentionSpec(block_size=128, num_kv_heads=1, head_size=128, dtype=torch.float32)
    state = MambaSpec(block_size=128, shapes=((2, 128, 128),), dtypes=(torch.float32,))
    groups = [KVCacheGroupSpec(["layers.0"], state), KVCacheGroupSpec(["layers.1"], attention)]
    return get_kv_cache_config_from_groups(config, groups, 8 * attention.page_size_bytes)


@pytest.mark.proves("cross-layer-blocks-reach-deepseek-layout")
@on_pair(plugin="0.23.0.post1", vllm="0.24.0")
def test_the_plugins_assertion_fails_and_the_launch_is_refused():
    assert plan_a_hybrid_cache(config_with("hybrid", "False")).kv_cache_tensors
    with pytest.raises(AssertionError) as failure:
        plan_a_hybrid_cache(config_with("hybrid", "True"))
    assert failure.traceback[-1].name == "_get_kv_cache_config_deepseek_v4"

    del os.environ["ASCEND_COMPAT_ALLOW"]
    with pytest.raises(UnsupportedError, match="enable_cross_layers_blocks"):
        config_with("hybrid", "True")
