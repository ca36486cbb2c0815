"""The A5's attention in `cann_ops_transformer`. Each kernel has another that plans its work."""

from __future__ import annotations

import torch
from torch import Tensor

from ...opaque import made_up
from .cann_package import kernel

PLAN = (1024,), torch.int32


@kernel
def flash_attn_metadata(heads: int, kv_heads: int, head_size: int, **others: object) -> Tensor:
    return made_up(*PLAN)


@kernel
def flash_attn(query: Tensor, key: Tensor, value: Tensor, **others: object) -> tuple[Tensor, Tensor]:
    return made_up(query), made_up((0,))


@kernel
def quant_flash_attn_metadata(
    heads: int, kv_heads: int, head_size: int, mode: int, **others: object
) -> Tensor:
    return made_up(*PLAN)


@kernel
def quant_flash_attn(
    query: Tensor,
    key: Tensor,
    value: Tensor,
    query_scale: Tensor,
    key_scale: Tensor,
    value_scale: Tensor,
    mode: int,
    **others: object,
) -> tuple[Tensor, Tensor]:
    return made_up(query, torch.bfloat16), made_up((0,))
