"""The short causal convolution of recurrent layers. A state is (slots, last tokens, channels)."""

from __future__ import annotations

from itertools import pairwise

import torch
from torch import Tensor

from ..surface import only, operator, require


def _convolved(tokens: Tensor, weight: Tensor, bias: Tensor | None) -> Tensor:
    mixed = (tokens.float().unfold(0, len(weight), 1) * weight.T).sum(-1)
    return torch.nn.functional.silu(mixed if bias is None else mixed + bias)


def _with_drafts(
    x: Tensor,
    weight: Tensor,
    bias: Tensor | None,
    states: Tensor,
    starts: Tensor,
    slots: Tensor,
    accepted: Tensor,
    unused: tuple[int, ...],
) -> Tensor:
    """A state also holds the last step's drafts, and the window resumes after those that were accepted."""
    out, kept = torch.zeros_like(x), len(weight) - 1
    for row, (start, end) in enumerate(pairwise(starts.tolist())):
        if start >= end or (slot := int(slots[row])) in unused:
            continue
        first = int(accepted[row]) - 1
        require(0 <= first <= states.shape[1] - kept, "counts of accepted tokens that the state has room for")
        tokens = torch.cat([states[slot, first : first + kept].to(x.dtype), x[start:end]])
        out[start:end] = _convolved(tokens, weight, bias)
        states[slot, : len(tokens) - 1] = tokens[1:]
    return out


@operator("fla_npu", writes=["conv_states"])
def causal_conv1d_fn(
    x: Tensor,
    weight: Tensor,
    bias: Tensor | None,
    conv_states: Tensor,
    query_start_loc: Tensor,
    cache_indices: Tensor,
    has_initial_state: Tensor | None = None,
    activation: str | None = None,
    pad_slot_id: int = -1,
    null_block_id: int = -1,
    head_num: int = 0,
) -> Tensor:
    """`weight` is (width, channels). With `head_num`, the result is (heads, tokens, size)."""
    only("silu", activation=activation)
    out, kept = torch.zeros_like(x), len(weight) - 1
    for row, (start, end) in enumerate(pairwise(query_start_loc.tolist())):
        if start >= end or (slot := int(cache_indices[row])) in (pad_slot_id, null_block_id):
            continue
        before = conv_states[slot, :kept]
        resumed = has_initial_state is None or has_initial_state[row]
        tokens = torch.cat([before if resumed else torch.zeros_like(before), x[start:end]])
        out[start:end] = _convolved(tokens, weight, bias)
        before.copy_(tokens[-kept:])
    return out.unflatten(1, (head_num, -1)).transpose(0, 1).contiguous() if head_num else out


@operator("fla_npu", writes=["conv_state", "out"])
def causal_conv1d_update(
    x: Tensor,
    conv_state: Tensor,
    weight: Tensor,
    *,
    bias: Tensor | None,
    activation: str | None,
    conv_state_indices: Tensor,
    query_start_loc: Tensor,
    max_query_len: int,
    null_block_id: int,
    out: Tensor,
    num_accepted_tokens: Tensor | None = None,
) -> Tensor:
    where = query_start_loc, conv_state_indices
    if num_accepted_tokens is not None:
        only("silu", activation=activation)
        unused = (-1, null_block_id)
        return out.copy_(_with_drafts(x, weight, bias, conv_state, *where, num_accepted_tokens, unused))
    return out.copy_(
        causal_conv1d_fn(x, weight, bias, conv_state, *where, None, activation, -1, null_block_id)
    )


@operator("_C_ascend", writes=["output", "conv_state"])
def npu_causal_conv1d_custom(
    output: Tensor,
    x: Tensor,
    weight: Tensor,
    conv_state: Tensor,
    bias_opt: Tensor | None,
    query_start_loc_opt: Tensor,
    cache_indices_opt: Tensor,
    initial_state_mode_opt: Tensor | None,
    num_accepted_tokens_opt: Tensor | None,
    activation_mode: int,
    pad_slot_id: int,
    run_mode: int,
) -> Tensor:
    only(1, activation_mode=activation_mode)
    where = query_start_loc_opt, cache_indices_opt.reshape(len(cache_indices_opt), -1)[:, 0]
    if (accepted := num_accepted_tokens_opt) is not None:
        return output.copy_(_with_drafts(x, weight, bias_opt, conv_state, *where, accepted, (pad_slot_id,)))
    resumed = initial_state_mode_opt
    return output.copy_(
        causal_conv1d_fn(x, weight, bias_opt, conv_state, *where, resumed, "silu", pad_slot_id)
    )
