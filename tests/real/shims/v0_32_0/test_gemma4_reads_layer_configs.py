from tests.real import pair
from tests.real.harness import proves
from tests.real.shims import gemma4_parts


@proves("gemma4-reads-layer-configs", plugin="0.30.0rc2", vllm="0.33.0", fails_with="not subscriptable")
def test_gemma_4_gives_transformers_log_probabilities(tmp_path):
    import torch
    from vllm import SamplingParams

    reference = gemma4_parts.saved_in(tmp_path)
    text_only = {"architectures": ["Gemma4ForCausalLM"]}  # which needs no processor
    engine = pair.llm(model=str(tmp_path), skip_tokenizer_init=True, hf_overrides=text_only)
    assert engine.llm_engine.model_config.get_head_size() == 256

    prompt = list(range(40, 60))
    options = SamplingParams(temperature=0, max_tokens=4, ignore_eos=True, logprobs=0)
    (answer,) = engine.generate({"prompt_token_ids": prompt}, options, use_tqdm=False)[0].outputs
    logits = reference(torch.tensor([[*prompt, *answer.token_ids]])).logits[0, len(prompt) - 1 : -1]
    expected = logits.log_softmax(-1).max(-1)
    assert list(answer.token_ids) == expected.indices.tolist()
    got = [top[token].logprob for token, top in zip(answer.token_ids, answer.logprobs, strict=True)]
    torch.testing.assert_close(torch.tensor(got), expected.values, rtol=0, atol=1e-4)
