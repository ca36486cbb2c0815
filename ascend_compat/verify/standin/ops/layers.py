"""Normalisation, activation and matrix products."""

from __future__ import annotations

from collections.abc import Sequence

import torch
from torch import Tensor

from ..npu_api import Format
from ..surface import only, operator, require


@operator()
def npu_rms_norm(input: Tensor, gamma: Tensor, epsilon: float = 1e-6) -> tuple[Tensor, Tensor]:
    inverse_rms = (input.float().square().mean(-1, keepdim=True) + epsilon).rsqrt()
    return (input * inverse_rms * gamma).to(input.dtype), inverse_rms


@operator()
def npu_add_rms_norm(
    x1: Tensor, x2: Tensor, gamma: Tensor, epsilon: float = 1e-6
) -> tuple[Tensor, Tensor, Tensor]:
    require(x1.dtype == x2.dtype, "two summands of one type")
    total = x1 + x2
    return *npu_rms_norm(total, gamma, epsilon), total


@operator("_C_ascend")
def npu_add_rms_norm_bias(
    x1: Tensor, x2: Tensor, gamma: Tensor, beta: Tensor | None = None, epsilon: float = 1e-6
) -> tuple[Tensor, Tensor, Tensor]:
    normed, inverse_rms, total = npu_add_rms_norm(x1, x2, gamma, epsilon)
    return normed if beta is None else normed + beta, inverse_rms, total


@operator()
def npu_gemma_rms_norm(input: Tensor, gamma: Tensor, epsilon: float = 1e-6) -> tuple[Tensor, Tensor]:
    return npu_rms_norm(input, gamma.float() + 1, epsilon)


operator("_C_ascend")(npu_gemma_rms_norm)


@operator("_C_ascend")
def weak_ref_tensor(input: Tensor) -> Tensor:
    """The same memory. Here it stays allocated, where a card's graph pool would reuse it."""
    return input.detach()


@operator()
def npu_swiglu(input: Tensor, dim: int = -1) -> Tensor:
    gate, up = input.chunk(2, dim)
    return torch.nn.functional.silu(gate) * up


@operator()
def npu_format_cast(input: Tensor, acl_format: int) -> Tensor:
    """A format changes how the card stores a tensor, and none of its values."""
    only(*Format, acl_format=acl_format)
    return input


@operator(writes=["C"])
def _npu_matmul_add_fp32(x: Tensor, weight: Tensor, C: Tensor) -> None:
    C.add_(x.float().T @ weight.float())


@operator()
def npu_transpose_batchmatmul(
    input: Tensor,
    weight: Tensor,
    *,
    perm_x1: Sequence[int] | None = None,
    perm_y: Sequence[int] | None = None,
) -> Tensor:
    product = torch.bmm(input.permute(perm_x1 or (0, 1, 2)), weight)
    return product.permute(perm_y or (1, 0, 2)).contiguous()


@operator("_C_ascend")
def get_masked_input_and_mask(
    input: Tensor,
    org_vocab_start_index: int,
    org_vocab_end_index: int,
    num_org_vocab_padding: int,
    added_vocab_start_index: int,
    added_vocab_end_index: int,
) -> tuple[Tensor, Tensor]:
    """Token ids as rows of this rank's part of the embedding, and which tokens belong to other ranks."""
    only(0, added_vocabulary=added_vocab_end_index - added_vocab_start_index)
    elsewhere = (input < org_vocab_start_index) | (input >= org_vocab_end_index)
    return (input - org_vocab_start_index).masked_fill(elsewhere, 0), elsewhere


@operator("_C_ascend")
def widened_linear(input: Tensor, weight: Tensor, bias: Tensor | None) -> Tensor:
    """The stand-in's own. As one operator, it leaves no float32 copy of the weights in a graph."""
    product = input.float() @ weight.float().T
    return (product if bias is None else product + bias).to(input.dtype)
