from tests.real import pair
from tests.real.harness import proves
from tests.real.shims import small_parts as parts


@proves(
    "scheduler-hash-block-size",
    plugin="0.19.1rc1",
    vllm="0.20.2",
    fails_with=r"BalanceScheduler.__init__\(\) got an unexpected keyword argument 'hash_block_size'",
)
def test_each_scheduler_hashes_blocks_of_the_size_it_is_given():
    config = pair.engine_config(async_scheduling=False)
    config.scheduler_config.SLO_limits_for_dynamic_batch = -1
    from vllm.v1.kv_cache_interface import KVCacheGroupSpec

    # Blocks are hashed more finely than they are scheduled when groups differ in size.
    (group,) = parts.cache_config().kv_cache_groups
    finer = KVCacheGroupSpec(["b"], group.kv_cache_spec.copy_with_new_block_size(32))
    for name in (
        "patch.platform.patch_balance_schedule:BalanceScheduler",
        "core.scheduler_dynamic_batch:SchedulerDynamicBatch",
        "core.scheduler_profiling_chunk:ProfilingChunkScheduler",
    ):
        made = parts.scheduler(f"vllm_ascend.{name}", config, [finer], hash_block_size=32, log_stats=True)
        assert made.kv_cache_manager.block_pool.hash_block_size == 32
        assert (made.block_size, made.log_stats, made.finished_req_ids_dict) == (parts.BLOCK, True, None)
