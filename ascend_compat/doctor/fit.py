"""The mistakes for which vLLM stops once it has read the model's config."""

from __future__ import annotations

import os
from collections.abc import Iterator, Mapping
from typing import Any

from ascend_compat.verify.inside.miniature.shrink import text_of


def misfits(config: dict[str, Any], values: Mapping[str, Any]) -> Iterator[str]:
    """Yield only what is certain. A config that is known by its architecture alone has no sizes."""
    text = text_of(config)
    heads, ranks = text.get("num_attention_heads"), values.get("tensor_parallel_size", 1)
    if ranks < 1:
        yield "--tensor-parallel-size must be at least 1"
    elif type(heads) is int and heads % ranks:
        yield f"the model's {heads} attention heads cannot be divided among {ranks} tensor-parallel ranks"
    if heads and values.get("enable_expert_parallel") and "expert" not in str(config):
        yield "--enable-expert-parallel needs a model with experts"
    if values.get("enable_eplb") and not values.get("enable_expert_parallel"):
        yield "--enable-eplb needs --enable-expert-parallel"
    longest, length = text.get("max_position_embeddings"), values.get("max_model_len") or 0
    # Rope scaling and some other keys raise the limit, each in its own way.
    is_plain = not any(text.get(key) for key in ("rope_scaling", "rope_parameters", "model_max_length"))
    allowed = os.environ.get("VLLM_ALLOW_LONG_MAX_MODEL_LEN", "0") != "0"
    if type(longest) is int and length > longest and is_plain and not allowed:
        yield f"--max-model-len {length} is more than the {longest} tokens that the model takes"
