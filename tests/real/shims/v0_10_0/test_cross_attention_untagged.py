from tests.real.harness import proves

MODEL = "openai/whisper-tiny"
TRANSCRIBE_ENGLISH = [50258, 50259, 50359, 50363]


@proves("cross-attention-untagged", plugin="0.35.0rc1", vllm="0.35.0", fails_with="transformers has")
def test_whisper_hears_all_of_its_audio():
    import numpy
    import torch
    import transformers
    import vllm

    audio = numpy.sin(numpy.arange(48000) ** 1.5 / 500).astype("float32")
    engine = vllm.LLM(
        MODEL,
        dtype="float32",
        max_num_seqs=2,
        max_num_batched_tokens=1536,
        block_size=128,
        num_gpu_blocks_override=64,
    )
    request = {
        "encoder_prompt": {"prompt": "", "multi_modal_data": {"audio": (audio, 16000)}},
        "decoder_prompt": {"prompt_token_ids": TRANSCRIBE_ENGLISH},
    }
    greedy = vllm.SamplingParams(temperature=0, max_tokens=4, ignore_eos=True, logprobs=0)
    answer = engine.generate(request, greedy)[0].outputs[0]

    heard = transformers.AutoFeatureExtractor.from_pretrained(MODEL)(
        audio, sampling_rate=16000
    ).input_features
    model = transformers.WhisperForConditionalGeneration.from_pretrained(MODEL, dtype=torch.float32)
    tokens = torch.tensor([[*TRANSCRIBE_ENGLISH, *answer.token_ids[:-1]]])
    best = model(torch.tensor(heard), decoder_input_ids=tokens).logits[0, -4:].log_softmax(-1).max(-1)
    assert list(answer.token_ids) == best.indices.tolist(), f"transformers has {best.indices}"
    assert abs(answer.cumulative_logprob - best.values.sum()) < 0.002, f"transformers has {best.values}"
