from tests.real import pair
from tests.real.harness import proves


@proves(
    "drafts-published-by-runner", plugin="0.13.0", vllm="0.14.1", fails_with="no draft reached the scheduler"
)
def test_drafts_reach_the_scheduler():
    from vllm import SamplingParams

    speculation = {"method": "ngram", "num_speculative_tokens": 2, "prompt_lookup_max": 1}
    engine = pair.llm(speculative_config=speculation, disable_log_stats=False)
    most_of_the_vocabulary = {"prompt_token_ids": list(range(250))}
    engine.generate(most_of_the_vocabulary, SamplingParams(max_tokens=8, temperature=0, ignore_eos=True))
    drafts = sum(each.value for each in engine.get_metrics() if each.name == "vllm:spec_decode_num_drafts")
    assert drafts, "no draft reached the scheduler"
