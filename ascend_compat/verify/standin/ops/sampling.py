"""Top-k and top-p filtering."""

from __future__ import annotations

import math

import torch
from torch import Tensor

from ..surface import operator, require


@operator()
def npu_top_k_top_p(logits: Tensor, p: Tensor | None = None, k: Tensor | None = None) -> Tensor:
    ascending, order = logits.sort(-1)
    if k is not None:
        require(k.dtype == torch.int32 and k.shape == logits.shape[:1], "an int32 k for each row")
        size = logits.shape[-1]
        lowest_kept = ascending.gather(-1, (size - k.long().clamp(1, size)).unsqueeze(-1))
        ascending = ascending.masked_fill(ascending < lowest_kept, -math.inf)
    if p is not None:
        require(
            p.dtype == logits.dtype and p.shape == logits.shape[:1], "a p of the logits' type for each row"
        )
        tail = ascending.softmax(-1).cumsum(-1) <= 1 - p.unsqueeze(-1)
        tail[:, -1] = False
        ascending = ascending.masked_fill(tail, -math.inf)
    return torch.empty_like(logits).scatter_(-1, order, ascending)


@operator("_C_ascend")
def npu_apply_top_k_top_p(logits: Tensor, p: Tensor | None = None, k: Tensor | None = None) -> Tensor:
    return npu_top_k_top_p(logits, p, k)
