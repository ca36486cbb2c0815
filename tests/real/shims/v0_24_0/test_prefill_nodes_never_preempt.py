from tests.real.harness import proves
from tests.real.shims import engine_parts
from tests.real.shims.engine_parts import DEFAULT, connector, request


@proves("prefill-nodes-never-preempt", plugin="0.23.0", vllm="0.24.0", fails_with="a request was preempted")
def test_a_prefill_node_that_runs_out_of_blocks_preempts_nothing():
    options = {"kv_transfer_config": connector("kv_producer"), "max_num_batched_tokens": 128}
    made = engine_parts.scheduler(DEFAULT, **options)
    made.add_request(request("long", 500))
    made.schedule()
    pool = made.kv_cache_manager.block_pool
    pool.get_new_blocks(pool.get_num_free_blocks())
    assert not made.schedule().preempted_req_ids, "a request was preempted"
