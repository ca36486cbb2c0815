from tests.real.harness import proves
from tests.real.shims import small_parts


@proves("stale-output-counted", plugin="0.26.0rc1", vllm="0.27.1", fails_with="async_tokens_to_discard")
def test_the_recompute_scheduler_takes_back_a_rejected_draft():
    scheduler = small_parts.scheduler("vllm_ascend.core.recompute_scheduler:RecomputeScheduler")
    from vllm.v1.outputs import ModelRunnerOutput

    request = small_parts.request()
    scheduler.add_request(request)
    sampled = ModelRunnerOutput(req_ids=["a"], req_id_to_index={"a": 0}, sampled_token_ids=[[66]])
    scheduler.update_from_output(scheduler.schedule(), sampled)
    request.spec_token_ids = [67]
    scheduler.update_from_output(scheduler.schedule(), sampled)
    assert request.num_computed_tokens == 11
