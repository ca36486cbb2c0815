from tests.real.harness import proves
from tests.real.shims import small_parts as parts


@proves(
    "connector-hit-counter-inlined",
    plugin="0.15.0rc1",
    vllm="0.16.0",
    fails_with="_update_connector_prefix_cache_stats",
)
def test_the_recompute_scheduler_counts_a_connectors_hits():
    scheduler = parts.scheduler("vllm_ascend.core.recompute_scheduler:RecomputeScheduler")
    from vllm.v1.metrics.stats import PrefixCacheStats

    stats = scheduler.connector_prefix_cache_stats = PrefixCacheStats()
    scheduler.add_request(parts.request(tokens=10))
    assert scheduler.schedule().num_scheduled_tokens == {"a": 10}
    assert (stats.requests, stats.queries, stats.hits) == (1, 10, 0)
