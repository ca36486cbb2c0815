"""Mixture of experts: choosing experts, sorting tokens by expert, and putting them back."""

from __future__ import annotations

import math
from collections.abc import Sequence

import torch
from torch import Tensor

from ..surface import only, operator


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
) -> tuple[Tensor, Tensor, Tensor, None]:
    """Tokens sorted by expert, the row each choice went to (-1 on another rank), and tokens per expert."""
    only(None, scale=scale, x_dtype=x_dtype)
    only(-1, quant_mode=quant_mode)
    only(-1, 0, expert_idx.numel(), active_num=active_num)
    only(0, row_idx_type=row_idx_type)
    only(1, expert_tokens_num_type=expert_tokens_num_type, expert_tokens_num_flag=expert_tokens_num_flag)
    first, last = active_expert_range or (0, expert_num)
    experts = expert_idx.flatten().long()
    here = (experts >= first) & (experts < last)
    order = experts.masked_fill(~here, last).argsort(stable=True)
    rows = order.argsort().masked_fill(~here, -1).int()
    return (
        x[order // expert_idx.shape[1]],
        rows,
        (experts[here] - first).bincount(minlength=last - first),
        None,
    )


@operator("_C_ascend")
def npu_moe_init_routing_custom(
    x: Tensor, expert_idx: Tensor, *, quant_mode: int = 0, **options: object
) -> tuple[Tensor, Tensor, Tensor, None]:
    return npu_moe_init_routing_v2(x, expert_idx, quant_mode=quant_mode, **options)  # type: ignore[arg-type]


@operator()
def npu_grouped_matmul(
    x: Sequence[Tensor],
    weight: Sequence[Tensor],
    *,
    bias: Sequence[Tensor] | None = None,
    group_list: Tensor | None = None,
    split_item: int = 0,
    group_type: int | None = None,
    group_list_type: int = 0,
) -> list[Tensor]:
    """`group_list` holds each expert's end row (type 0) or row count (type 1). Later rows give zeros."""
    only(None, bias=bias)
    only(2, 3, split_item=split_item)
    only(0, group_type=group_type)
    only(0, 1, group_list_type=group_list_type)
    only(1, inputs=len(x), weights=len(weight), group_lists=group_list is not None)
    assert group_list is not None
    out, start = x[0].new_zeros(len(x[0]), weight[0].shape[-1]), 0
    ends = group_list.cumsum(0) if group_list_type else group_list
    for end, matrix in zip(ends.tolist(), weight[0], strict=True):
        out[start:end] = x[0][start:end] @ matrix
        start = end
    return [out]


@operator()
def npu_moe_token_unpermute(
    permuted_tokens: Tensor, sorted_indices: Tensor, probs: Tensor | None = None
) -> Tensor:
    rows = permuted_tokens[sorted_indices.long()].masked_fill((sorted_indices < 0).unsqueeze(-1), 0)
    if probs is None:
        return rows
    return (rows.unflatten(0, probs.shape) * probs.unsqueeze(-1)).sum(1).to(rows.dtype)
