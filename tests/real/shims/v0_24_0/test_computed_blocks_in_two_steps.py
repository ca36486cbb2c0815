from tests.real.harness import proves


@proves("computed-blocks-in-two-steps", plugin="0.23.0", vllm="0.24.0", fails_with="assert 8 == 2")
def test_tokens_from_a_connector_get_blocks_by_their_compressed_count():
    import torch
    from vllm.v1.core.block_pool import BlockPool
    from vllm.v1.core.single_type_kv_cache_manager import FullAttentionManager
    from vllm.v1.kv_cache_interface import MLAAttentionSpec
    from vllm_ascend.core.single_type_kv_cache_manager import CompressAttentionManager

    spec = MLAAttentionSpec(block_size=16, num_kv_heads=1, head_size=8, dtype=torch.float32, compress_ratio=4)
    pool = BlockPool(num_gpu_blocks=32, enable_caching=True, hash_block_size=16)
    shared = {"block_pool": pool, "enable_caching": True, "kv_cache_group_id": 0, "scheduler_block_size": 16}
    compressed, plain = CompressAttentionManager(spec, **shared), FullAttentionManager(spec, **shared)
    compressed.add_local_computed_blocks("a", [], 0, 128)
    compressed.allocate_external_computed_blocks("a", 0, 128)
    assert len(compressed.req_to_blocks["a"]) == 2

    hit = pool.get_new_blocks(1)
    for _ in range(2):  # the plugin's CPU offloading calls it in every step
        plain.allocate_new_computed_blocks("b", hit, 16, 32)
    assert (len(plain.req_to_blocks["b"]), hit[0].ref_cnt) == (3, 2)
