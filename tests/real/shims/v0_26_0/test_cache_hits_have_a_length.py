from tests.real import pair
from tests.real.harness import proves


@proves(
    "cache-hits-have-a-length", plugin="0.23.0.post1", vllm="0.26.0", fails_with="not enough values to unpack"
)
def test_an_mla_model_reuses_whole_blocks_and_generates_the_same():
    from vllm import SamplingParams

    engine = pair.llm("moe", enable_prefix_caching=True)
    prompt, options = {"prompt_token_ids": list(range(3, 153))}, SamplingParams(temperature=0, max_tokens=4)
    first, again = (engine.generate(prompt, options, use_tqdm=False)[0] for _ in range(2))
    assert (first.num_cached_tokens, again.num_cached_tokens) == (0, 128)
    assert again.outputs[0].token_ids == first.outputs[0].token_ids
