"""MC2: operators that send tokens to their experts' ranks, and bring the results back.

A slot is one choice of an expert by one token. Slots are numbered by rank, then token, then choice.
"""

from __future__ import annotations

from typing import Any

import torch
import torch.distributed as dist
from torch import Tensor

from ..opaque import opaque
from ..surface import only, operator, require
from .quantised import npu_dynamic_quant

_UNUSED = -1


def _group(name: str, size: int, rank: int) -> Any:
    group = dist.distributed_c10d._resolve_process_group(name)
    require((group.size(), group.rank()) == (size, rank), "the size of its group, and this rank in it")
    return group


def _from_all_ranks(own: Tensor, rows: int, padding: int, group: Any) -> Tensor:
    """Each rank's part is padded to `rows`."""
    gathered = own.new_empty(rows * group.size(), own.shape[1])
    padded = torch.nn.functional.pad(own, (0, 0, 0, rows - len(own)), value=padding)
    dist.all_gather_into_tensor(gathered, padded, group=group)
    return gathered


def _active(values: Tensor, mask: Tensor | None, otherwise: int) -> Tensor:
    """`values` has a row for each token. The mask is for whole tokens or for single slots."""
    if mask is None:
        return values
    require(mask.dtype == torch.bool and len(mask) == len(values), "a boolean mask with a row for each token")
    return values.masked_fill(~mask.view(len(mask), -1), otherwise)


@operator()
def npu_moe_distribute_dispatch_v2(
    x: Tensor,
    expert_ids: Tensor,
    group_ep: str,
    ep_world_size: int,
    ep_rank_id: int,
    moe_expert_num: int,
    *,
    scales: Tensor | None = None,
    x_active_mask: Tensor | None = None,
    expert_scales: Tensor | None = None,
    group_tp: str = "",
    tp_world_size: int = 0,
    tp_rank_id: int = 0,
    expert_shard_type: int = 0,
    shared_expert_rank_num: int = 0,
    quant_mode: int = 0,
    global_bs: int = 0,
    expert_token_nums_type: int = 1,
    comm_alg: str = "",
) -> tuple[Tensor, Tensor, Tensor, Tensor, Tensor, Tensor, Tensor]:
    """Return the tokens for this rank's experts, sorted by expert, with their scales and their counts.

    `global_bs` is the most tokens that all ranks may have together, or 0 if each has as many as this one.
    The third result is for the combining operator alone. Here it holds the slot of each row.
    """
    only(None, scales=scales)
    only(0, 1, tp_world_size=tp_world_size, expert_token_nums_type=expert_token_nums_type)
    only(0, expert_shard_type=expert_shard_type, shared_expert_rank_num=shared_expert_rank_num)
    only(0, 2, quant_mode=quant_mode)
    group, most = _group(group_ep, ep_world_size, ep_rank_id), global_bs // ep_world_size or len(x)
    require(expert_ids.dtype == torch.int32, "expert ids of int32")
    require(len(expert_ids) == len(x) <= most, "experts for each token, and tokens within global_bs")
    require(moe_expert_num % ep_world_size == 0, "experts that divide among the ranks")
    here, choices = moe_expert_num // ep_world_size, expert_ids.shape[1]
    chosen = _from_all_ranks(_active(expert_ids, x_active_mask, _UNUSED), most, _UNUSED, group)
    experts = chosen.flatten().long() - ep_rank_id * here
    slots = ((experts >= 0) & (experts < here)).nonzero().flatten()
    slots = slots[experts[slots].argsort(stable=True)]

    # A warm-up may choose one expert twice for a token, which the room in the result does not allow for.
    room = len(chosen) * min(here, choices)
    slots = slots[:room]
    tokens, token_scales = x.new_zeros(room, x.shape[1]), torch.zeros(room, dtype=torch.float32)
    tokens[: len(slots)] = _from_all_ranks(x, most, 0, group)[slots // choices]
    if quant_mode:
        tokens, token_scales = npu_dynamic_quant(tokens)
    origins = torch.full((room * 128,), _UNUSED, dtype=torch.int32)
    origins[: len(slots)] = slots
    senders = slots // (most * choices)
    received = (experts[slots] * ep_world_size + senders).bincount(minlength=moe_expert_num)
    counts = received.view(here, ep_world_size).sum(1)
    return (
        tokens,
        token_scales,
        origins,
        counts if expert_token_nums_type else counts.cumsum(0),
        received.cumsum(0).int(),
        torch.zeros(tp_world_size, dtype=torch.int32),
        torch.zeros(0 if expert_scales is None else room, dtype=torch.float32),
    )


@operator()
def npu_moe_distribute_combine_v2(
    expand_x: Tensor,
    expert_ids: Tensor,
    assist_info_for_combine: Tensor,
    ep_send_counts: Tensor,
    expert_scales: Tensor,
    group_ep: str,
    ep_world_size: int,
    ep_rank_id: int,
    moe_expert_num: int,
    *,
    tp_send_counts: Tensor | None = None,
    x_active_mask: Tensor | None = None,
    expand_scales: Tensor | None = None,
    group_tp: str = "",
    tp_world_size: int = 0,
    tp_rank_id: int = 0,
    expert_shard_type: int = 0,
    shared_expert_rank_num: int = 0,
    global_bs: int = 0,
    comm_quant_mode: int = 0,
    comm_alg: str = "",
) -> Tensor:
    """Return, for each of this rank's tokens, the weighted sum of its experts' results."""
    only(0, 1, tp_world_size=tp_world_size)
    only(0, expert_shard_type=expert_shard_type, shared_expert_rank_num=shared_expert_rank_num)
    only(0, comm_quant_mode=comm_quant_mode)
    require(expert_scales.dtype == torch.float32, "weights of float32")
    group, most = _group(group_ep, ep_world_size, ep_rank_id), global_bs // ep_world_size or len(expert_ids)
    shape = (ep_world_size, most, expert_ids.shape[1], expand_x.shape[1])
    results, count = torch.zeros(shape, dtype=torch.float32), int(ep_send_counts[-1])
    results.flatten(0, 2)[assist_info_for_combine[:count].long()] = expand_x[:count].float()
    dist.all_reduce(results, group=group)
    weighted = results[ep_rank_id, : len(expert_ids)] * _active(expert_scales, x_active_mask, 0).unsqueeze(-1)
    return weighted.sum(1).to(expand_x.dtype)


@opaque("_C_ascend", writes=["out", "expert_token_nums"])
def dispatch_ffn_combine(out: Tensor, expert_token_nums: Tensor | None = None) -> Any:
    """Dispatch, the experts and the combining, in one operator. Earlier releases return what it writes."""
    returns = len(torch.ops._C_ascend.dispatch_ffn_combine.default._schema.returns)
    return (None, out, (out, expert_token_nums))[returns]
