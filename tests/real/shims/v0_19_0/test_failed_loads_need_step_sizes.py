from tests.real import pair
from tests.real.harness import proves
from tests.real.shims import small_parts as parts


@proves("failed-loads-need-step-sizes", plugin="0.18.0", vllm="0.19.1", fails_with="num_scheduled_tokens")
def test_a_failed_load_rolls_the_request_back():
    config = pair.engine_config(async_scheduling=False, enable_prefix_caching=False)
    scheduler = parts.scheduler("vllm_ascend.core.recompute_scheduler:RecomputeScheduler", config)
    from vllm.v1.outputs import KVConnectorOutput, ModelRunnerOutput

    def finish(step, **fields):
        output = ModelRunnerOutput(req_ids=["a"], req_id_to_index={"a": 0}, sampled_token_ids=[[]], **fields)
        scheduler.update_from_output(step, output)

    scheduler.add_request(request := parts.request(tokens=300))
    finish(scheduler.schedule())
    step = scheduler.schedule()
    first_block = scheduler.kv_cache_manager.get_block_ids("a")[0][0]
    finish(step, kv_connector_output=KVConnectorOutput(invalid_block_ids={first_block}))
    assert request.num_computed_tokens == 0
