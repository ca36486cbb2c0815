from tests.real.harness import proves


@proves(
    "free-blocks-lost-prepend",
    plugin="0.23.0",
    vllm="0.24.0",
    fails_with="takes 2 positional arguments but 3",
)
def test_freed_blocks_return_to_the_pool():
    import vllm_ascend.patch.platform.patch_kv_cache_utils  # noqa: F401
    from vllm.v1.core.block_pool import BlockPool

    pool = BlockPool(num_gpu_blocks=8, enable_caching=True, hash_block_size=16)
    blocks = pool.get_new_blocks(2)
    pool.free_blocks(blocks)
    assert pool.get_num_free_blocks() == 7
    assert pool.get_new_blocks(2) == blocks  # they hold no prefix, so they are the first to be used again
