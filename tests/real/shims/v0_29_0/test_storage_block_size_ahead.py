from tests.real import pair
from tests.real.harness import proves


@proves("storage-block-size-ahead", plugin="0.28.0rc1", vllm="0.29.0", fails_with="storage_block_size")
def test_an_mla_spec_stores_blocks_at_their_own_size():
    import torch

    pair.engine_config()
    from vllm.v1.kv_cache_interface import MLAAttentionSpec
    from vllm_ascend.core.kv_cache_interface import get_storage_block_size

    assert get_storage_block_size(MLAAttentionSpec(128, num_kv_heads=1, head_size=8, dtype=torch.half)) == 128
