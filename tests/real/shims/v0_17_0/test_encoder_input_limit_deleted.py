from types import SimpleNamespace

from tests.real.harness import proves
from tests.real.shims import small_parts


@proves(
    "encoder-input-limit-deleted",
    plugin="0.16.0rc1",
    vllm="0.17.0",
    fails_with="_num_encoder_max_input_tokens",
)
def test_the_recompute_scheduler_reserves_the_longest_encoder_input():
    scheduler = small_parts.scheduler("vllm_ascend.core.recompute_scheduler:RecomputeScheduler")
    scheduler.is_encoder_decoder = True
    scheduler._try_schedule_encoder_inputs = lambda request, done, new, budget, **_: ([], new, budget, [])
    request = small_parts.request()
    request.mm_features = [SimpleNamespace(identifier="audio")]
    scheduler.add_request(request)
    assert scheduler.schedule().num_scheduled_tokens == {"a": 10}
