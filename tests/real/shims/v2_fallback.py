"""A launch that asks for the V2 model runner where the plugin's worker falls back to V1."""

import os

from tests.real import pair
from tests.real.shims.moe_parts import reference
from tests.real.shims.refusal import unless_refused


def small_engine():
    # With async scheduling the fault feeds the model a token outside its vocabulary, and a CPU then raises.
    return pair.llm(num_gpu_blocks_override=7, async_scheduling=False)


def assert_refused_or_right_after_preemption():
    os.environ["VLLM_USE_V2_MODEL_RUNNER"] = "1"
    if engine := unless_refused("v2-runner", small_engine):
        assert_right_after_preemption(engine)


def assert_right_after_preemption(engine):
    import torch
    from vllm import SamplingParams

    # Each fills nearly one block. The cache has six, and all four grow into a second while they run together.
    prompts = [[(number + 3) * place % 200 for place in range(124)] for number in range(4)]
    greedy = SamplingParams(temperature=0, max_tokens=12, ignore_eos=True)
    answers = engine.generate([{"prompt_token_ids": prompt} for prompt in prompts], greedy)

    model, wrong = reference(pair.tiny_model()), []
    for number, (prompt, answer) in enumerate(zip(prompts, answers, strict=True)):
        tokens = list(answer.outputs[0].token_ids)
        if tokens != model(torch.tensor([prompt + tokens])).logits[0, 123:-1].argmax(-1).tolist():
            wrong.append(number)
    assert not wrong, f"wrong output for the requests {wrong}"
