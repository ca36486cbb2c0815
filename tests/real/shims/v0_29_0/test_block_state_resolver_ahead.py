from tests.real.harness import proves
from tests.real.shims import engine_parts


@proves("block-state-resolver-ahead", plugin="0.28.0rc1", vllm="0.29.0", fails_with="req_ids")
def test_the_balance_scheduler_gives_a_connector_its_requests_blocks():
    import torch

    name = "vllm_ascend.patch.platform.patch_balance_schedule.BalanceScheduler"
    scheduler, seen = engine_parts.scheduler(name, kv_transfer_config=engine_parts.connector("kv_both")), []
    scheduler._balance_enabled, scheduler.balance_queue = True, [torch.tensor(0)]
    scheduler.connector.build_connector_meta = lambda step: seen.append(
        step.kv_connector_block_state.block_ids
    )
    scheduler.schedule()
    assert seen == [{"a": scheduler.kv_cache_manager.get_block_ids("a")}]
