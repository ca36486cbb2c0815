"""LoRA: each token is multiplied by its own adapter's matrix. A negative index means no adapter."""

from __future__ import annotations

import torch
from torch import Tensor

from ..surface import nothing, operator, require


def _products(x: Tensor, weight: Tensor, indices: Tensor) -> Tensor:
    require(x.dim() == 2 and weight.dim() in (3, 4), "x of two dimensions and weights of three or four")
    require(indices.shape == x.shape[:1], "one adapter index for each row of x")
    matrices = weight.flatten(0, -3)[indices.clamp(min=0)]
    return torch.einsum("ti,toi->to", x.float(), matrices.float()) * (indices >= 0).unsqueeze(1)


def _per_token(x: Tensor, indices: Tensor, lengths: Tensor) -> Tensor:
    spread = indices.repeat_interleave(lengths)[: len(x)]
    return torch.cat([spread, spread.new_full([len(x) - len(spread)], -1)])


def _like_y(*arguments: Tensor) -> Tensor:
    return torch.empty_like(arguments[-3])


@operator("_C_ascend", writes=["y"], shape=nothing)
def bgmv_shrink(x: Tensor, weight: Tensor, indices: Tensor, y: Tensor, scale: float) -> None:
    y.copy_(_products(x, weight, indices) * scale)


@operator("_C_ascend", writes=["y"], shape=_like_y)
def bgmv_expand(
    x: Tensor, weight: Tensor, indices: Tensor, y: Tensor, slice_offset: int, slice_size: int
) -> Tensor:
    y.narrow(1, slice_offset, slice_size).add_(_products(x, weight, indices))
    return y


@operator("_C_ascend", writes=["y"], shape=nothing)
def sgmv_shrink(
    x: Tensor, weight: Tensor, lora_indices: Tensor, seq_len: Tensor, y: Tensor, scale: float
) -> None:
    bgmv_shrink(x, weight, _per_token(x, lora_indices, seq_len), y, scale)


@operator("_C_ascend", writes=["y"], shape=_like_y)
def sgmv_expand(
    x: Tensor,
    weight: Tensor,
    lora_indices: Tensor,
    seq_len: Tensor,
    y: Tensor,
    slice_offset: int,
    slice_size: int,
) -> Tensor:
    return bgmv_expand(x, weight, _per_token(x, lora_indices, seq_len), y, slice_offset, slice_size)
