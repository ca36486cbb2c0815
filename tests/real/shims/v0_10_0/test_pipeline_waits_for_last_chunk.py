from tests.real.harness import feature_proves, proves
from tests.real.shims import engine_parts

test_a_prompt_in_two_chunks = feature_proves(
    "pipeline-waits-for-last-chunk",
    "pipeline-parallel",
    plugin="0.30.0rc2",
    vllm="0.30.0",
    fails_with="wrong output",
)


@proves("pipeline-waits-for-last-chunk", plugin="0.24.0rc1", vllm="0.24.0", fails_with="before its token")
@proves("pipeline-waits-for-last-chunk", plugin="0.27.1rc1", vllm="0.30.0", fails_with="before its token")
def test_a_decode_step_waits_for_the_token_of_the_last_chunk():
    scheduler = engine_parts.scheduler(
        "vllm.v1.core.sched.async_scheduler.AsyncScheduler",
        pipeline_parallel_size=2,
        async_scheduling=True,
        max_num_batched_tokens=96,
        enable_prefix_caching=False,
    )
    from vllm.v1.outputs import ModelRunnerOutput

    def returns(step, **tokens):
        places = {id: place for place, id in enumerate(tokens)}
        output = ModelRunnerOutput(list(tokens), places, sampled_token_ids=list(tokens.values()))
        scheduler.update_from_output(step, output)

    scheduler.add_request(engine_parts.request("long", 150, tokens=4))
    first, last = scheduler.schedule(), scheduler.schedule()
    returns(first, a=[66], long=[])
    assert not scheduler.schedule().num_scheduled_tokens, "a decode step was scheduled before its token"
    returns(last, long=[67])
    assert scheduler.schedule().scheduled_cached_reqs.new_token_ids == [[67]]
