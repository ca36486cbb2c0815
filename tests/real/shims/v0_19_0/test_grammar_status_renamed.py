from tests.real import pair
from tests.real.harness import proves
from tests.real.shims import small_parts as parts


@proves("grammar-status-renamed", plugin="0.18.0", vllm="0.19.1", fails_with="WAITING_FOR_FSM")
def test_the_dynamic_batch_scheduler_admits_a_request():
    config = pair.engine_config(async_scheduling=False)
    config.scheduler_config.SLO_limits_for_dynamic_batch = -1
    scheduler = parts.scheduler("vllm_ascend.core.scheduler_dynamic_batch:SchedulerDynamicBatch", config)
    scheduler.add_request(parts.request(tokens=10))
    assert scheduler.schedule().num_scheduled_tokens == {"a": 10}
