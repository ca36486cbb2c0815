from tests.real import pair
from tests.real.harness import proves
from tests.real.shims import gemma4_parts


@proves("gemma4-fuses-residual", plugin="0.35.0rc1", vllm="0.36.0", fails_with="npu_add_rms_norm")
def test_the_card_adds_and_normalises_in_two_calls_as_on_the_native_pair(tmp_path):
    import torch
    from vllm import SamplingParams

    reference = gemma4_parts.saved_in(tmp_path)
    text_only = {"architectures": ["Gemma4ForCausalLM"]}  # which needs no processor
    engine = pair.llm(model=str(tmp_path), skip_tokenizer_init=True, hf_overrides=text_only)
    prompt = list(range(40, 60))
    options = SamplingParams(temperature=0, max_tokens=1, logprobs=0)
    with torch.profiler.profile() as profile:
        (answer,) = engine.generate({"prompt_token_ids": prompt}, options, use_tqdm=False)[0].outputs

    norms = {event.name for event in profile.events() if "npu_" in event.name and "rms_norm" in event.name}
    assert norms == {"npu::npu_rms_norm"}, norms
    expected = reference(torch.tensor([prompt])).logits[0, -1].log_softmax(-1).max(-1)
    assert list(answer.token_ids) == [expected.indices.item()]
    assert abs(answer.cumulative_logprob - expected.values.item()) < 1e-4
