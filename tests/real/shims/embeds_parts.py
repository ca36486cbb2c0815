"""EAGLE with async scheduling and --enable-prompt-embeds."""

from tests.real import pair

PROMPTS = [list(range(40, 70)), list(range(5, 28)), list(range(200, 206))]
LENGTHS = [3, 12, 12]  # the first ends early, and the shortest prompt moves to its row


def assert_token_ids_and_embeddings_give_transformers_tokens():
    import torch
    from transformers import AutoModelForCausalLM
    from vllm import SamplingParams

    model = AutoModelForCausalLM.from_pretrained(pair.tiny_model())
    expected = []
    for prompt, length in zip(PROMPTS, LENGTHS, strict=True):
        tokens = list(prompt)
        for _ in range(length):
            tokens.append(int(model(torch.tensor([tokens])).logits[0, -1].argmax()))
        expected.append(tokens[-length:])

    drafts = {"method": "eagle", "model": pair.tiny_model("eagle"), "num_speculative_tokens": 2}
    engine = pair.llm(enable_prompt_embeds=True, async_scheduling=True, speculative_config=drafts)
    options = [SamplingParams(temperature=0, max_tokens=length, ignore_eos=True) for length in LENGTHS]
    embed = model.get_input_embeddings()
    for prompts in (
        [{"prompt_token_ids": prompt} for prompt in PROMPTS],
        [{"prompt_embeds": embed(torch.tensor(prompt)).detach()} for prompt in PROMPTS],
    ):
        answers = engine.generate(prompts, options, use_tqdm=False)
        assert [list(each.outputs[0].token_ids) for each in answers] == expected, "other tokens"
