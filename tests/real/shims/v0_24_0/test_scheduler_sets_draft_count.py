from tests.real.harness import proves
from tests.real.shims import engine_parts


@proves("scheduler-sets-draft-count", plugin="0.23.0", vllm="0.24.0", fails_with="assert 0 == 3")
def test_the_recompute_scheduler_asks_for_drafts():
    ngram = {"method": "ngram", "num_speculative_tokens": 3, "prompt_lookup_max": 3}
    assert engine_parts.scheduler(speculative_config=ngram).schedule().num_spec_tokens_to_schedule == 3
