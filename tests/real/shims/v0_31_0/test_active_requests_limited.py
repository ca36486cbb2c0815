import pytest

from tests.real import pair
from tests.real.harness import proves
from tests.real.shims import engine_parts, small_parts


@pytest.mark.parametrize(
    "name", ["recompute_scheduler:RecomputeScheduler", "dyntra_lb_scheduler:DyntraLBScheduler"]
)
@proves("active-requests-limited", plugin="0.30.0rc2", vllm="0.31.0", fails_with="too many")
def test_the_plugins_schedulers_admit_a_third_request_only_when_one_of_two_has_ended(name):
    config = pair.engine_config(async_scheduling=False, max_num_active_seqs=2)
    scheduler = small_parts.scheduler(f"vllm_ascend.core.{name}", config)
    from vllm.v1.request import RequestStatus

    for id in "abc":
        scheduler.add_request(engine_parts.request(id, 10))
    assert list(scheduler.schedule().num_scheduled_tokens) == ["a", "b"], "too many"
    scheduler.finish_requests("a", RequestStatus.FINISHED_ABORTED)
    assert "c" in scheduler.schedule().num_scheduled_tokens
