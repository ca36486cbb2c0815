"""Small MoE models, and comparisons of an engine with transformers."""

from pathlib import Path

PROMPT = list(range(200, 232))
TWO_RANKS = {"tensor_parallel_size": 2, "enable_expert_parallel": True}
GREEDY = {"temperature": 0, "max_tokens": 6, "ignore_eos": True}


def seeded_model(folder, model_type, **config):
    """Saves a model whose weights are large enough for each layer to matter, and returns it."""
    import torch
    from transformers import AutoConfig, AutoModelForCausalLM

    torch.manual_seed(0)
    widths = dict.fromkeys(("hidden_size", "intermediate_size", "moe_intermediate_size", "head_dim"), 128)
    heads = dict.fromkeys(("num_attention_heads", "num_key_value_heads"), 1)
    config = AutoConfig.for_model(
        model_type, vocab_size=256, num_hidden_layers=2, num_experts_per_tok=2, **widths, **heads, **config
    )
    model = AutoModelForCausalLM.from_config(config)
    for name, weight in model.named_parameters():
        if weight.dim() > 1:
            scale = 1 if "embed_tokens" in name else (3 if "lm_head" in name else 1) / weight.shape[-1] ** 0.5
            weight.data = (torch.randn_like(weight) * scale).bfloat16().float()
    model.save_pretrained(folder)
    return model.eval()


def reference(folder):
    from transformers import AutoModelForCausalLM

    return AutoModelForCausalLM.from_pretrained(Path(folder)).float()


def answer(engine, **options):
    from vllm import SamplingParams

    return engine.generate({"prompt_token_ids": PROMPT}, SamplingParams(**GREEDY, **options))[0]


def assert_same_output(engine, model):
    """The tokens are the model's, and their log-probabilities are within the tolerance for MoE models."""
    import torch

    (completion,) = answer(engine, logprobs=5).outputs
    tokens = list(completion.token_ids)
    expected = model(torch.tensor([PROMPT + tokens])).logits[0, len(PROMPT) - 1 : -1].log_softmax(-1)
    assert tokens == expected.argmax(-1).tolist(), "wrong output: other tokens"
    gap = max(
        abs(each.logprob - row[token].item())
        for step, row in zip(completion.logprobs, expected, strict=True)
        for token, each in step.items()
    )
    assert gap < 0.1, f"wrong output: a log-probability is {gap} away"
