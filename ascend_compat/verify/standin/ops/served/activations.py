"""Activations that must be computed, since the plugin checks that two ways through a shared expert agree."""

from __future__ import annotations

import torch
from torch import Tensor

from ...opaque import made_up, opaque


def _half_as_wide(x: Tensor, dim: int) -> Tensor:
    return made_up(x.chunk(2, dim)[0])


@opaque(shape=_half_as_wide)
def npu_clipped_swiglu(
    x: Tensor, dim: int, alpha: float, limit: float, bias: float, interleaved: bool
) -> Tensor:
    rows = x.float().movedim(dim, -1)
    gate, up = (rows[..., ::2], rows[..., 1::2]) if interleaved else rows.chunk(2, -1)
    gate = gate.clamp(max=limit)
    return (
        (gate * torch.sigmoid(alpha * gate) * (up.clamp(-limit, limit) + bias)).movedim(-1, dim).to(x.dtype)
    )
