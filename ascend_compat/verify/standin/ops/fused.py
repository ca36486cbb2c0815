"""Fused forms of simple operators. The plugin prefers them wherever its extension has them."""

from __future__ import annotations

import torch
from torch import Tensor

from ..opaque import made_up, opaque
from ..surface import only, operator
from .layers import npu_rms_norm
from .moe import npu_moe_gating_top_k


@operator("_C_ascend")
def npu_rms_norm_cast(x: Tensor, gamma: Tensor, epsilon: float = 1e-6) -> tuple[Tensor, Tensor]:
    normed, _ = npu_rms_norm(x, gamma, epsilon)
    return normed, normed.to(torch.float32, copy=True)


@operator("_C_ascend", writes=["tensor_c"])
def batch_matmul_transpose(tensor_a: Tensor, tensor_b: Tensor, tensor_c: Tensor) -> None:
    """Each head of each token is multiplied by that head's matrix."""
    tensor_c.copy_(torch.einsum("thi,hio->tho", tensor_a, tensor_b))


@operator("_C_ascend")
def moe_gating_top_k_hash(
    x: Tensor,
    k: int,
    bias: Tensor | None = None,
    input_ids: Tensor | None = None,
    tid2eid: Tensor | None = None,
    k_group: int = 1,
    group_count: int = 1,
    routed_scaling_factor: float = 1.0,
    eps: float = 1e-20,
    group_select_mode: int = 0,
    renorm: int = 0,
    norm_type: int = 0,
    out_flag: bool = False,
    bias_vl: Tensor | None = None,
    image_sentinel_lo: int = 129257,
    image_sentinel_count: int = 5,
    expert_replica_routing_table: Tensor | None = None,
) -> tuple[Tensor, Tensor, Tensor]:
    """Choose experts. The tokens take turns at the rows of the table, which gives each expert's replica."""
    only(None, tid2eid=tid2eid, bias_vl=bias_vl)
    weights, experts, scores = npu_moe_gating_top_k(
        x,
        k,
        bias=bias,
        k_group=k_group,
        group_count=group_count,
        group_select_mode=group_select_mode,
        renorm=renorm,
        norm_type=norm_type,
        routed_scaling_factor=routed_scaling_factor,
        eps=eps,
    )
    if (table := expert_replica_routing_table) is not None:
        experts = table[torch.arange(len(x)) % len(table)].gather(1, experts.long()).int()
    return weights, experts, scores


@opaque("_C_ascend", "moe_gating_top_k_hash")
def experts_in_turn(x: Tensor, k: int) -> tuple[Tensor, Tensor, Tensor]:
    """Each token gets `k` different experts."""
    experts = torch.arange(x.shape[0] * k, dtype=torch.int32, device=x.device).view(-1, k) % x.shape[1]
    return made_up((x.shape[0], k), x.dtype), experts, made_up(x, torch.float32)
