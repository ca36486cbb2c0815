from tests.real import pair
from tests.real.harness import proves
from tests.real.shims import small_parts


@proves("draft-statistics-per-request", plugin="0.13.0", vllm="0.14.1", fails_with="num_invalid_spec_tokens")
def test_the_plugins_scheduler_counts_every_draft():
    config = pair.engine_config(speculative_config=small_parts.ngram(), async_scheduling=False)
    scheduler = small_parts.scheduler(
        "vllm_ascend.core.recompute_scheduler:RecomputeScheduler", config, log_stats=True
    )
    from vllm.v1.outputs import ModelRunnerOutput

    def step(*tokens):
        sampled = ModelRunnerOutput(["a"], {"a": 0}, [list(tokens)], None, {}, None)
        return scheduler.update_from_output(scheduler.schedule(), sampled)[0].scheduler_stats

    scheduler.add_request(request := small_parts.request())
    step(66)
    request.spec_token_ids = [67, 68]
    counted = step(67, 69).spec_decoding_stats
    assert (counted.num_draft_tokens, counted.num_accepted_tokens) == (2, 1)
