"""What transformers makes of a pair's answers, with no cache, no vLLM and no stand-in."""

from __future__ import annotations

import functools
import inspect
import sys
from typing import Any

from ascend_compat.verify.inside.job import main


@functools.cache
def _load(folder: str) -> Any:
    import transformers

    sees_images = hasattr(transformers.AutoConfig.from_pretrained(folder), "vision_config")
    kind = transformers.AutoModelForImageTextToText if sees_images else transformers.AutoModelForCausalLM
    return kind.from_pretrained(folder, attn_implementation="eager").float().eval()


def _image_inputs(folder: str, image: Any, tokens: Any) -> dict[str, Any]:
    import numpy
    import transformers

    kind = getattr(transformers, "Qwen2VLImageProcessorPil", None) or transformers.Qwen2VLImageProcessor
    inputs = dict(kind.from_pretrained(folder)(numpy.array(image, "uint8"), return_tensors="pt"))
    if "mm_token_type_ids" in inspect.signature(_load(folder).forward).parameters:  # from transformers 5
        inputs["mm_token_type_ids"] = (tokens == _load(folder).config.image_token_id).int()
    return inputs


def score(model: str, sequences: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """For each sequence: at each position the log-probabilities of the likeliest tokens and of the one that
    follows, and the last position's normalised hidden state."""
    sys.modules["torch_npu"] = None  # type: ignore[assignment]
    import torch

    _load(model)
    results = []
    for sequence in sequences:
        folder, tokens = sequence["weights"] or model, torch.tensor([sequence["tokens"]])
        more = _image_inputs(folder, sequence["image"], tokens) if sequence["image"] else {}
        with torch.no_grad():
            out = _load(folder)(tokens, use_cache=False, output_hidden_states=True, **more)
        steps = []
        for row, following in zip(out.logits[0, :-1].log_softmax(-1), tokens[0, 1:].tolist(), strict=True):
            steps.append({token: float(row[token]) for token in [*row.topk(10).indices.tolist(), following]})
        vector = torch.nn.functional.normalize(out.hidden_states[-1][0, -1], dim=0)
        results.append({"steps": steps, "vector": vector.tolist()})
    return results


if __name__ == "__main__":
    main(score)
