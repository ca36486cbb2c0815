"""The short causal convolution of recurrent layers. A state is (slots, last tokens, channels)."""

from __future__ import annotations

from itertools import pairwise

import torch
from torch import Tensor

from ..surface import only, operator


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
        mixed = (tokens.float().unfold(0, kept + 1, 1) * weight.T).sum(-1)
        out[start:end] = torch.nn.functional.silu(mixed if bias is None else mixed + bias)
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
    only(None, num_accepted_tokens=num_accepted_tokens)
    where = query_start_loc, conv_state_indices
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
    only(None, num_accepted_tokens_opt=num_accepted_tokens_opt)
    only(1, activation_mode=activation_mode)
    where = query_start_loc_opt, cache_indices_opt.reshape(len(cache_indices_opt), -1)[:, 0]
    resumed = initial_state_mode_opt
    return output.copy_(
        causal_conv1d_fn(x, weight, bias_opt, conv_state, *where, resumed, "silu", pad_slot_id)
    )
