from tests.real import pair
from tests.real.harness import proves
from tests.real.shims import small_parts as parts


@proves("synthetic-acceptance", plugin="0.19.1rc1", vllm="0.20.2", fails_with="synthetic_mode")
def test_ngram_drafts_change_no_output():
    ngram = {"method": "ngram", "num_speculative_tokens": 2, "prompt_lookup_min": 1, "prompt_lookup_max": 2}
    engine = pair.llm(speculative_config=ngram)
    with parts.calls() as called:
        assert parts.generate(engine, (10, 10)) == parts.expected(lengths=(10, 10))
    assert "vllm_ascend.sample.rejection_sampler:rejection_sample" in called
