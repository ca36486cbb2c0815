"""Opaque forms and small calls that belong to no group of their own."""

from __future__ import annotations

from functools import partial

import torch
from torch import Tensor

from ... import trace
from ...opaque import generator, made_up, opaque

_index_copy = Tensor.index_copy_


def _product(x1: Tensor, x2: Tensor, scale: Tensor, output_dtype: torch.dtype | None) -> Tensor:
    """The scales tell a packed weight's width. Those of the MX formats come in pairs."""
    if scale.dim() == 3:
        width = scale.shape[-2]
    else:
        width = scale.shape[-1] if x2.dtype == torch.int32 else x2.shape[-1]
    return made_up((*x1.shape[:-1], width), output_dtype or torch.int8)


@opaque(shape=_product)
def npu_quant_matmul(x1: Tensor, x2: Tensor, scale: Tensor, output_dtype: torch.dtype | None) -> Tensor:
    """Calls of one shape give one result, since the plugin checks that two ways through an expert agree."""
    like, source = _product(x1, x2, scale, output_dtype), generator("npu_quant_matmul").manual_seed(0)
    return torch.randn(like.shape, generator=source, device="cpu").to(like.dtype)


@opaque("fla_npu")
def chunk_gated_delta_rule_fwd(v: Tensor, layout: str, initial_state: Tensor) -> tuple[Tensor, Tensor]:
    """The A5's form, which also applies the gates."""
    return made_up(v.transpose(1, 2) if layout == "BNSD" else v), made_up(initial_state)


def _record_scope(name: str, scope: str | None) -> None:
    trace.record(f"torch.npu.{name}", scope=scope)


def _copy_by_any_index(tensor: Tensor, dim: int, index: Tensor, source: Tensor) -> Tensor:
    """A card also takes an index of int32."""
    return _index_copy(tensor, dim, index.long(), source)


Tensor.index_copy_ = _copy_by_any_index
for _name in ("super_kernel_scope_begin", "super_kernel_scope_end"):
    setattr(torch.npu, _name, partial(_record_scope, _name))
