"""Rotary position embeddings."""

from __future__ import annotations

from collections.abc import Sequence

import torch
from torch import Tensor

from ..surface import only, operator, require


@operator()
def npu_rotary_mul(input: Tensor, r1: Tensor, r2: Tensor, rotary_mode: str = "half") -> Tensor:
    """`r1` holds the cosines and `r2` the sines, one for each element of a head."""
    only("half", "interleave", rotary_mode=rotary_mode)
    if rotary_mode == "half":
        first, second = input.chunk(2, -1)
        turned = torch.cat([-second, first], -1)
    else:
        turned = torch.stack([-input[..., 1::2], input[..., ::2]], -1).flatten(-2)
    return (input * r1 + turned * r2).to(input.dtype)


@operator()
def npu_interleave_rope(x: Tensor, cos: Tensor, sin: Tensor) -> Tensor:
    """Reads interleaved pairs and writes them as two halves."""
    return npu_rotary_mul(torch.cat([x[..., ::2], x[..., 1::2]], -1), cos, sin)


def _query_and_key(query: Tensor, key: Tensor, *args: object, **kwargs: object) -> tuple[Tensor, Tensor]:
    """A 310P's tables have a fixed length while the model is traced, which must not fix the query's."""
    return torch.empty_like(query), torch.empty_like(key)


@operator(writes=["query", "key"], shape=_query_and_key)
def npu_apply_rotary_pos_emb(
    query: Tensor, key: Tensor, cos: Tensor, sin: Tensor, layout: str = "BSND", rotary_mode: str = "half"
) -> tuple[Tensor, Tensor]:
    require(query.dtype == key.dtype == cos.dtype == sin.dtype, "four tensors of one type")
    for states in (query, key):
        states.copy_(npu_rotary_mul(states, cos, sin, rotary_mode))
    return query, key


@operator(writes=["query", "key"])
def _npu_rotary_embedding(
    positions: Tensor, query: Tensor, key: Tensor, head_size: int, cos_sin_cache: Tensor, is_neox_style: bool
) -> None:
    halves = cos_sin_cache[positions.flatten()].unsqueeze(1).chunk(2, -1)
    cos, sin = (half.tile(2) if is_neox_style else half.repeat_interleave(2, -1) for half in halves)
    for states in (query, key):
        rotated = states.view(positions.numel(), -1, head_size)[..., : cos.shape[-1]]
        rotated.copy_(npu_rotary_mul(rotated, cos, sin, "half" if is_neox_style else "interleave"))


@operator("_C_ascend")
def rotary_embedding(
    positions: Tensor, query: Tensor, key: Tensor, head_size: int, cos_sin_cache: Tensor, is_neox: bool
) -> tuple[Tensor, Tensor]:
    query, key = (states.reshape(positions.numel(), -1, head_size).clone() for states in (query, key))
    _npu_rotary_embedding(positions, query, key, head_size, cos_sin_cache, is_neox)
    return query, key


@operator()
def npu_mrope(
    positions: Tensor,
    query: Tensor,
    key: Tensor,
    cos_sin_cache: Tensor,
    head_size: int,
    *,
    mrope_section: Sequence[int] | None = None,
    rotary_mode: str | None = "half",
) -> tuple[Tensor, Tensor]:
    """Positions in time, height and width each turn their own section of a head."""
    only("half", rotary_mode=rotary_mode)
    rows = cos_sin_cache[positions]
    if positions.dim() == 2:
        sections = rows.split([*(mrope_section or ())] * 2, -1)
        rows = torch.cat([section[place % 3] for place, section in enumerate(sections)], -1)
    turned = rotary_embedding(torch.arange(rows.shape[0]), query, key, head_size, rows, True)
    return turned[0].view_as(query), turned[1].view_as(key)
