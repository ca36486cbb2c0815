from tests.real import pair
from tests.real.harness import proves
from tests.real.shims import engine_parts


@proves("allocation-takes-prefill-end", plugin="0.30.0rc2", vllm="0.31.0", fails_with="prefill_end")
def test_the_plugins_mamba_manager_counts_blocks():
    pair.engine_config()
    from vllm.v1.core.block_pool import BlockPool
    from vllm_ascend.patch.platform.patch_mamba_manager import AscendMambaManager

    manager = AscendMambaManager(
        engine_parts.mamba(),
        BlockPool(8, True, 128),
        enable_caching=True,
        kv_cache_group_id=0,
        scheduler_block_size=128,
    )
    assert manager.get_num_blocks_to_allocate("a", 10, [], 0, 0, 10, prefill_end=10) == 1
