"""Mixture of experts: choosing experts, sorting tokens by expert, and putting them back."""

from __future__ import annotations

import math
import warnings
from collections.abc import Sequence

import torch
from torch import Tensor

from ..chips import CHIP
from ..surface import only, operator, require
from .layers import npu_swiglu
from .quantised import dequantised, npu_dynamic_quant

_INT8 = 1  # torch's number for the type


@operator()
def npu_moe_gating_top_k(
    x: Tensor,
    k: int,
    *,
    bias: Tensor | None = None,
    k_group: int = 1,
    group_count: int = 1,
    group_select_mode: int = 0,
    renorm: int = 0,
    norm_type: int = 0,
    out_flag: bool = False,
    routed_scaling_factor: float = 1.0,
    eps: float = 1e-20,
) -> tuple[Tensor, Tensor, Tensor]:
    """`norm_type` 0 is softmax and 1 sigmoid. A group scores its best expert, or in mode 1 its best two."""
    only(0, 1, norm_type=norm_type, renorm=renorm, group_select_mode=group_select_mode)
    scores = x.float().sigmoid() if norm_type else x.float().softmax(-1)
    groups = (scores if bias is None else scores + bias).unflatten(-1, (group_count, -1))
    best_groups = groups.topk(1 + group_select_mode).values.sum(-1).topk(k_group).indices
    passed_over = torch.ones(groups.shape[:2], dtype=torch.bool).scatter(1, best_groups, False)
    experts = groups.masked_fill(passed_over.unsqueeze(-1), -math.inf).flatten(1).topk(k).indices
    weights = scores.gather(1, experts)
    if renorm or norm_type:
        weights = weights / (weights.sum(-1, keepdim=True) + eps)
    return (weights * routed_scaling_factor).to(x.dtype), experts.int(), scores


@operator("_C_ascend")
def moe_gating_top_k(
    x: Tensor,
    k: int,
    k_group: int,
    group_count: int,
    group_select_mode: int,
    renorm: int,
    norm_type: int,
    out_flag: bool,
    routed_scaling_factor: float,
    eps: float,
    bias_opt: Tensor | None = None,
) -> tuple[Tensor, Tensor, Tensor]:
    return npu_moe_gating_top_k(
        x,
        k,
        bias=bias_opt,
        k_group=k_group,
        group_count=group_count,
        group_select_mode=group_select_mode,
        renorm=renorm,
        norm_type=norm_type,
        routed_scaling_factor=routed_scaling_factor,
        eps=eps,
    )


@operator()
def npu_moe_init_routing_v2(
    x: Tensor,
    expert_idx: Tensor,
    *,
    scale: Tensor | None = None,
    active_num: int = -1,
    expert_num: int = -1,
    expert_tokens_num_type: int = 0,
    expert_tokens_num_flag: bool = False,
    quant_mode: int = -1,
    active_expert_range: Sequence[int] = (),
    row_idx_type: int = 0,
    x_dtype: int | None = None,
) -> tuple[Tensor, Tensor, Tensor, Tensor | None]:
    """Tokens sorted by expert, the row each choice went to (-1 on another rank), and tokens per expert."""
    only(None, _INT8, x_dtype=x_dtype)
    only(-1, 1, quant_mode=quant_mode)
    only(-1, 0, expert_idx.numel(), active_num=active_num)
    only(0, row_idx_type=row_idx_type)
    only(0, 1, expert_tokens_num_type=expert_tokens_num_type)
    if CHIP.name != "310P":  # there the plugin reads the counts without asking for them
        only(True, expert_tokens_num_flag=expert_tokens_num_flag)
    first, last = active_expert_range or (0, expert_num)
    experts = expert_idx.flatten().long()
    here = (experts >= first) & (experts < last)
    order = experts.masked_fill(~here, last).argsort(stable=True)
    rows = order.argsort().masked_fill(~here, -1).int()
    tokens = order // expert_idx.shape[1]
    if quant_mode == 1:
        only(None, scale=scale)
        x, scale = npu_dynamic_quant(x)
    counts = (experts[here] - first).bincount(minlength=last - first)
    counts = counts if expert_tokens_num_type else counts.cumsum(0)
    return x[tokens], rows, counts, None if scale is None else scale[tokens]


@operator("_C_ascend")
def npu_moe_init_routing_custom(
    x: Tensor,
    expert_idx: Tensor,
    *,
    scale: Tensor | None = None,
    active_num: int = -1,
    expert_num: int = -1,
    expert_tokens_num_type: int = 0,
    expert_tokens_num_flag: bool = False,
    quant_mode: int = 0,
    active_expert_range: Sequence[int] = (),
) -> tuple[Tensor, Tensor, Tensor, Tensor | None]:
    return npu_moe_init_routing_v2(**locals())


@operator()
def npu_grouped_matmul(
    x: Sequence[Tensor],
    weight: Sequence[Tensor],
    *,
    bias: Sequence[Tensor] | None = None,
    scale: Sequence[Tensor] | None = None,
    antiquant_scale: Sequence[Tensor] | None = None,
    antiquant_offset: Sequence[Tensor] | None = None,
    per_token_scale: Sequence[Tensor] | None = None,
    group_list: Tensor | None = None,
    split_item: int = 0,
    group_type: int | None = None,
    group_list_type: int = 0,
    output_dtype: torch.dtype | None = None,
) -> list[Tensor]:
    """`group_list` holds each expert's end row (type 0) or row count (type 1). Later rows give zeros.

    The weights and their scales are one tensor for all experts, or one for each.
    """
    only(None, bias=bias)
    only(2, 3, split_item=split_item)
    only(0, group_type=group_type)
    only(0, 1, group_list_type=group_list_type)
    only(1, inputs=len(x), group_lists=group_list is not None)
    assert group_list is not None
    require(group_list.dtype == torch.int64, "a group list of int64")
    if antiquant_scale and antiquant_offset:
        only(torch.int32, weight_type=weight[0].dtype)
        weight = [dequantised(weight[0], antiquant_scale[0], antiquant_offset[0])]
    require(x[0].dtype == weight[0].dtype, "inputs and weights of one type")
    matrices = weight[0] if weight[0].dim() == 3 else weight
    scales = torch.cat([each.flatten() for each in scale]).view(len(matrices), -1) if scale else None
    out, start = torch.zeros(len(x[0]), weight[0].shape[-1]), 0
    ends = group_list.cumsum(0) if group_list_type else group_list
    for expert, (end, matrix) in enumerate(zip(ends.tolist(), matrices, strict=True)):
        out[start:end] = x[0][start:end].float() @ matrix.float() * (1 if scales is None else scales[expert])
        start = end
    if per_token_scale:
        out *= per_token_scale[0].view(-1, 1)
    return [out.to(output_dtype or x[0].dtype)]


@operator("_C_ascend")
def grouped_matmul_swiglu_quant_weight_nz_tensor_list(
    x: Tensor,
    weight: Sequence[Tensor],
    weight_scale: Sequence[Tensor],
    x_scale: Tensor,
    group_list: Tensor,
    *,
    bias: Tensor | None = None,
    swiglu_limit: float = 0.0,
) -> tuple[Tensor, Tensor, Tensor]:
    """The first half of the experts, on eight-bit tokens. The third result is an offset that is not used."""
    only(None, 0, bias=bias, swiglu_limit=swiglu_limit)
    (product,) = npu_grouped_matmul(
        [x],
        weight,
        scale=weight_scale,
        per_token_scale=[x_scale],
        group_list=group_list,
        split_item=2,
        group_type=0,
        output_dtype=torch.float32,
    )
    return *npu_dynamic_quant(npu_swiglu(product)), torch.empty(0)


@operator("_C_ascend")
def grouped_matmul_swiglu_quant_weight_nz(
    x: Tensor,
    weight: Tensor,
    weight_scale: Tensor,
    x_scale: Tensor,
    group_list: Tensor,
    *,
    bias: Tensor | None = None,
    swiglu_limit: float = 0.0,
) -> tuple[Tensor, Tensor, Tensor]:
    return grouped_matmul_swiglu_quant_weight_nz_tensor_list(
        x, [weight], [weight_scale], x_scale, group_list, bias=bias, swiglu_limit=swiglu_limit
    )


@operator()
def npu_grouped_matmul_swiglu_quant(
    x: Tensor,
    weight: Tensor,
    group_list: Tensor,
    weight_scale: Tensor,
    x_scale: Tensor,
    *,
    bias: Tensor | None = None,
) -> tuple[Tensor, Tensor, Tensor]:
    return grouped_matmul_swiglu_quant_weight_nz(x, weight, weight_scale, x_scale, group_list, bias=bias)


@operator()
def npu_moe_token_permute(
    tokens: Tensor, indices: Tensor, num_out_tokens: int | None = None
) -> tuple[Tensor, Tensor]:
    """Each token once for each of its experts, sorted by expert, and the row that each choice went to."""
    only(None, 0, indices.numel(), num_out_tokens=num_out_tokens)
    order = indices.flatten().argsort(stable=True)
    return tokens[order // math.prod(indices.shape[1:])], order.argsort().int()


@operator()
def npu_moe_token_unpermute(
    permuted_tokens: Tensor,
    sorted_indices: Tensor,
    probs: Tensor | None = None,
    padded_mode: bool = False,
    restore_shape: Sequence[int] | None = None,
) -> Tensor:
    """`restore_shape` matters only in the padded mode."""
    only(False, padded_mode=padded_mode)
    rows = permuted_tokens[sorted_indices.long()].masked_fill((sorted_indices < 0).unsqueeze(-1), 0)
    if probs is None:
        return rows
    return (rows.unflatten(0, probs.shape) * probs.unsqueeze(-1)).sum(1).to(rows.dtype)


def _histc(input: Tensor, bins: int = 100, min: float = 0, max: float = 0) -> Tensor:
    """The plugin counts each expert's tokens with `torch.histc`, which takes no integers on a CPU."""
    limits = None if min == max else (min, max)
    return torch.histogram(input.double().flatten(), bins, range=limits).hist.to(input.dtype)


_TORCH = torch.library.Library("aten", "IMPL")
with warnings.catch_warnings():
    warnings.simplefilter("ignore")  # torch warns that a kernel is replaced
    _TORCH.impl("histc", _histc, "CPU")
