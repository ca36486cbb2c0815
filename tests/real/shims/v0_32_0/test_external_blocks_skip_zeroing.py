from tests.real.harness import on_pair, proves
from tests.real.shims import engine_parts, small_parts


@proves(
    "external-blocks-skip-zeroing",
    plugin="0.30.0rc2",
    vllm="0.32.0",
    fails_with="_skip_zero_block_ids|get_zeroing_block_ids_in_range",
)
def test_blocks_that_a_connector_fills_are_not_zeroed():
    scheduler = engine_parts.scheduler(
        **engine_parts.HYBRID, kv_transfer_config=engine_parts.connector("kv_both")
    )
    scheduler.waiting.pop_request()
    scheduler.connector.get_num_new_matched_tokens = lambda request, computed: (256, True)
    scheduler.add_request(engine_parts.request("long", 300))
    step = scheduler.schedule()
    filled = scheduler.kv_cache_manager.get_block_ids("long")[0]
    assert len(filled) == 2 and not set(filled) & set(step.new_block_ids_to_zero or ())


@on_pair(plugin="0.30.0rc2", vllm="0.32.0")
def test_other_new_blocks_are():
    scheduler = engine_parts.scheduler(
        specs=(engine_parts.attention, engine_parts.mamba), mamba_cache_mode="align"
    )
    manager, request = scheduler.kv_cache_manager, small_parts.request(300)
    _, _, third = manager.allocate_slots(request, 300, delay_cache_blocks=True).get_block_ids()[0]
    scheduler._skip_zero_block_ids.update(manager.get_zeroing_block_ids_in_range("a", 0, 200))
    assert scheduler._get_new_block_ids_to_zero() == [third]
    assert not scheduler._skip_zero_block_ids
