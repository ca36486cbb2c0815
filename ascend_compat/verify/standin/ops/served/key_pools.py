"""The indexer of GLM-5.3-Flash in `cann_ops_transformer`. It scores pools of keys, and not single keys."""

from __future__ import annotations

import torch
from torch import Tensor

from ...opaque import made_up
from .cann_package import kernel


@kernel
def key_pool(
    hidden: Tensor,
    key_weight: Tensor,
    gate_weight: Tensor,
    position_weight: Tensor,
    state: Tensor,
    state_table: Tensor,
    starts: Tensor,
    cmp_ratio: int,
    **others: object,
) -> Tensor:
    """Each request may complete one more pool than its new tokens fill."""
    pools = min(len(hidden), len(hidden) // cmp_ratio + len(starts))
    return made_up((pools, len(key_weight)), hidden.dtype)


@kernel
def pool_key_indexer(
    query: Tensor, pools: Tensor, weights: Tensor, tails: Tensor, topk: int, pool_size: int, **others: object
) -> tuple[Tensor, Tensor]:
    """The tokens of the last pool, which is not yet full, follow the `topk` chosen ones."""
    scores = (len(query), topk // pool_size) if others.get("return_value") else (0,)
    return made_up((len(query), topk + pool_size - 1), torch.int32), made_up(scores)
