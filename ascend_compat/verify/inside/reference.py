"""Greedy decoding by transformers, with no cache, no vLLM and no stand-in."""

from __future__ import annotations

import sys
from typing import Any

from ascend_compat.verify.inside.job import main


def decode(model: str, texts: list[str], tokens: int) -> list[dict[str, Any]]:
    """For each text: its token ids, the greedy tokens, and the five likeliest tokens of every step."""
    for unwanted in ("torch_npu", "torchvision"):
        sys.modules[unwanted] = None  # type: ignore[assignment]
    import torch
    from transformers import AutoModelForCausalLM, AutoTokenizer

    tokenizer = AutoTokenizer.from_pretrained(model)
    network = AutoModelForCausalLM.from_pretrained(model, attn_implementation="eager").float().eval()
    results = []
    for text in texts:
        prompt = tokenizer(text)["input_ids"]
        made: list[int] = []
        steps = []
        for _ in range(tokens):
            with torch.no_grad():
                logits = network(torch.tensor([prompt + made]), use_cache=False).logits[0, -1]
            best = logits.log_softmax(-1).topk(5)
            steps.append(dict(zip(best.indices.tolist(), best.values.tolist(), strict=True)))
            made.append(int(best.indices[0]))
        results.append({"prompt": prompt, "tokens": made, "logprobs": steps, "text": tokenizer.decode(made)})
    return results


if __name__ == "__main__":
    main(decode)
