"""The package `batch_invariant_ops`. Its operators have their own names here, and the usual arithmetic."""

from __future__ import annotations

import torch
from torch import Tensor

from ..surface import OPERATORS, importable, operator
from .attention import npu_fused_infer_attention_score

_PACKAGE = "batch_invariant_ops"

importable(_PACKAGE)
OPERATORS[_PACKAGE] = {}
operator(_PACKAGE, "npu_fused_infer_attention_score_batch_invariant")(npu_fused_infer_attention_score)


@operator(_PACKAGE)
def npu_mm_batch_invariant(left: Tensor, right: Tensor) -> Tensor:
    return left.mm(right)


@operator(_PACKAGE)
def npu_matmul_batch_invariant(left: Tensor, right: Tensor) -> Tensor:
    return left @ right


@operator(_PACKAGE)
def npu_reduce_sum_batch_invariant(x: Tensor, dim: int, keepdim: bool = False) -> Tensor:
    return torch.ops.aten.sum(x, [dim], keepdim)  # the plugin has put this operator in the place of torch.sum
