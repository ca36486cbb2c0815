from types import SimpleNamespace

from tests.real.harness import proves
from tests.real.shims import engine_parts


@proves(
    "waiting-queues-reorganised",
    plugin="0.30.0rc2",
    vllm="0.31.0",
    fails_with="skipped_waiting|_select_waiting_queue",
)
def test_the_recompute_scheduler_holds_a_request_back_until_its_grammar_is_ready():
    scheduler = engine_parts.scheduler()
    from vllm.v1.request import RequestStatus

    request = scheduler.requests["a"]
    request.status = RequestStatus.WAITING_FOR_STRUCTURED_OUTPUT_GRAMMAR
    assert not scheduler.schedule().num_scheduled_tokens
    assert (scheduler.get_request_counts(), scheduler.deferred_waiting) == ((0, 1), {request})
    request.structured_output_request = SimpleNamespace(grammar=object())
    assert scheduler.schedule().num_scheduled_tokens == {"a": 10}
    assert (scheduler.get_request_counts(), scheduler.deferred_waiting) == ((1, 0), set())
