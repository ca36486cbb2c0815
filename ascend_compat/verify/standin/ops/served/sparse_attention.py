"""The A5's sparse attention in `cann_ops_transformer`. An indexer here always chooses the first token."""

from __future__ import annotations

import torch
from torch import Tensor

from ...opaque import made_up
from .cann_package import kernel
from .flash_attention import PLAN


@kernel
def quant_lightning_indexer_metadata(*sizes: int, **others: object) -> Tensor:
    return made_up(*PLAN)


@kernel
def quant_lightning_indexer(
    query: Tensor,
    key: Tensor,
    weights: Tensor,
    query_dequant_scale: Tensor,
    key_dequant_scale: Tensor,
    topk: int,
    **others: object,
) -> tuple[Tensor, Tensor]:
    shape = len(query), key.shape[2], topk
    return made_up(shape, torch.int32), made_up(shape if others.get("return_value") else (0,), torch.bfloat16)


@kernel
def mixed_quant_sparse_flash_mla_metadata(**others: object) -> Tensor:
    return made_up(*PLAN)


@kernel
def mixed_quant_sparse_flash_mla(query: Tensor, **others: object) -> tuple[Tensor, Tensor]:
    return made_up(query), made_up((0,))


@kernel
def kv_compress_epilog(**others: object) -> None:
    """Only opaque kernels read the cache, so it is not written."""
