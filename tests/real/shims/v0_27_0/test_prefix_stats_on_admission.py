from tests.real.harness import proves
from tests.real.shims import small_parts


@proves("prefix-stats-on-admission", plugin="0.26.0rc1", vllm="0.27.1", fails_with="0 == 10")
def test_prefix_cache_queries_are_counted_once():
    scheduler = small_parts.scheduler("vllm.v1.core.sched.scheduler:Scheduler", log_stats=True)
    scheduler.add_request(small_parts.request(10))
    scheduler.schedule()
    assert scheduler.kv_cache_manager.prefix_cache_stats.queries == 10
