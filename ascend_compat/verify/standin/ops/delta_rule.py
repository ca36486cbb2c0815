"""The gated delta rule of Qwen3-Next's recurrent layers, token by token and in chunks."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import pairwise

import torch
from torch import Tensor

from ..surface import only, operator


def _recur(q: Tensor, k: Tensor, v: Tensor, g: Tensor, beta: Tensor, state: Tensor) -> Tensor:
    """One sequence as (tokens, heads, size). It updates `state`, which is (heads, value size, key size)."""
    q, k = (each.float().repeat_interleave(v.shape[1] // each.shape[1], 1).unsqueeze(-1) for each in (q, k))
    out, memory = torch.zeros_like(v), state.float()
    for token in range(len(v)):
        memory = memory * g[token].exp().view(-1, 1, 1)
        surprise = (v[token].unsqueeze(-1) - memory @ k[token]) * beta[token].view(-1, 1, 1)
        memory = memory + surprise @ k[token].mT
        out[token] = (memory @ q[token]).squeeze(-1)
    state.copy_(memory)
    return out


@operator("fla_npu", writes=["state"])
def recurrent_gated_delta_rule(
    query: Tensor,
    key: Tensor,
    value: Tensor,
    state: Tensor,
    *,
    beta: Tensor,
    scale: float,
    actual_seq_lengths: Tensor,
    ssm_state_indices: Tensor,
    g: Tensor,
    num_accepted_tokens: Tensor | None = None,
) -> Tensor:
    """Decoding. The first length is of the tokens to pass over, and each token names its state's slot.

    With drafts, a sequence resumes from the slot of its last accepted token. The slots may then have a
    row for each sequence.
    """
    out, inputs = torch.zeros_like(value), (query.float() * scale, key, value, g, beta)
    for row, (start, end) in enumerate(pairwise(actual_seq_lengths.cumsum(0).tolist())):
        if start >= end:
            continue
        slots = (
            ssm_state_indices[row] if ssm_state_indices.dim() == 2 else ssm_state_indices[start:]
        ).tolist()
        if slots[0] < 0:
            continue
        memory = state[slots[0 if num_accepted_tokens is None else int(num_accepted_tokens[row]) - 1]].clone()
        for token, slot in zip(range(start, end), slots, strict=False):
            out[token] = _recur(*(each[token : token + 1] for each in inputs), memory)  # type: ignore[call-arg]
            state[slot] = memory
    return out


operator("_C_ascend", name="npu_recurrent_gated_delta_rule", writes=["state"])(recurrent_gated_delta_rule)


@operator("fla_npu")
def chunk_gated_delta_rule_fwd(
    q: Tensor,
    k: Tensor,
    v: Tensor,
    g: Tensor,
    beta: Tensor,
    *,
    initial_state: Tensor,
    output_final_state: bool,
    chunk_size: int,
    cu_seqlens: Sequence[int],
    chunk_indices: Sequence[int],
    scale: float,
    layout: str,
    use_exp2: bool = False,
    use_qk_l2norm_in_kernel: bool = False,
    use_beta_sigmoid_in_kernel: bool = False,
    allow_neg_eigval: bool = False,
    disable_recompute: bool = False,
    state_v_first: bool = False,
) -> tuple[Tensor, Tensor]:
    """A whole prefill. Gates and output are (1, tokens, heads), whatever the layout of the rest."""
    only("BSND", "BNSD", layout=layout)
    only(False, use_exp2=use_exp2, sigmoid=use_beta_sigmoid_in_kernel, allow_neg_eigval=allow_neg_eigval)
    q, k, v = (each[0].transpose(0, 1) if layout == "BNSD" else each[0] for each in (q, k, v))
    if use_qk_l2norm_in_kernel:
        q, k = (each.float() * (each.float().square().sum(-1, True) + 1e-6).rsqrt() for each in (q, k))
    inputs, states = (q.float() * scale, k, v, g[0], beta[0]), initial_state.clone()
    outs = [
        _recur(*(each[start:end] for each in inputs), state if state_v_first else state.mT)  # type: ignore[call-arg]
        for (start, end), state in zip(pairwise(cu_seqlens), states, strict=True)
    ]
    return torch.cat([*outs, torch.zeros_like(v[cu_seqlens[-1] :])]).unsqueeze(0), states


@operator("_C_ascend")
def npu_fused_gdn_gating(A_log: Tensor, a: Tensor, b: Tensor, dt_bias: Tensor) -> tuple[Tensor, Tensor]:
    decay = -A_log.float().exp() * torch.nn.functional.softplus(a.float() + dt_bias)
    return decay.unsqueeze(0), b.sigmoid().unsqueeze(0)


def _chunks(ends: Sequence[int], size: int) -> Iterator[tuple[int, slice]]:
    """Each chunk's sequence, and its tokens."""
    for sequence, (start, end) in enumerate(pairwise(ends)):
        yield from ((sequence, slice(first, min(first + size, end))) for first in range(start, end, size))


@operator("_C_ascend")
def chunk_gated_delta_rule_fwd_h(
    k: Tensor,
    w: Tensor,
    u: Tensor,
    g: Tensor,
    *,
    gk: Tensor | None,
    initial_state: Tensor,
    output_final_state: bool,
    chunk_size: int,
    save_new_value: bool,
    cu_seqlens: Sequence[int],
    chunk_indices: Sequence[int],
    use_exp2: bool,
    transpose_state_layout: bool,
) -> tuple[Tensor, Tensor, Tensor]:
    """The state before each chunk, the corrected values, and the last states.

    Inputs are (1, heads, tokens, size), states are key by value, and `g` is summed within each chunk.
    """
    only(None, False, gk=gk, use_exp2=use_exp2, transpose_state_layout=transpose_state_layout)
    keys = k[0].float().repeat_interleave(u.shape[1] // k.shape[1], 0)
    states, before, values = initial_state.float().clone(), [], torch.zeros_like(u)
    for sequence, tokens in _chunks(cu_seqlens, chunk_size):
        before.append(states[sequence].clone())
        values[0, :, tokens] = new = u[0, :, tokens] - w[0, :, tokens].float() @ states[sequence]
        decay = g[0, :, tokens].unsqueeze(-1)
        last = decay[:, -1:]
        states[sequence] = states[sequence] * last.exp() + keys[:, tokens].mT @ (new * (last - decay).exp())
    return torch.stack(before, 1).unsqueeze(0).to(k.dtype), values, states.to(initial_state.dtype)


@operator("_C_ascend")
def chunk_fwd_o(
    q: Tensor,
    k: Tensor,
    v: Tensor,
    h: Tensor,
    scale: float,
    *,
    g: Tensor,
    g_gamma: Tensor | None,
    cu_seqlens: Sequence[int],
    chunk_indices: Sequence[int],
    chunk_size: int,
    transpose_state_layout: bool,
) -> Tensor:
    only(None, False, g_gamma=g_gamma, transpose_state_layout=transpose_state_layout)
    q, k = (each[0].float().repeat_interleave(v.shape[1] // each.shape[1], 0) for each in (q, k))
    out = torch.zeros_like(v)
    for chunk, (_, tokens) in enumerate(_chunks(cu_seqlens, chunk_size)):
        decay = g[0, :, tokens].unsqueeze(-1)
        within = (q[:, tokens] @ k[:, tokens].mT * (decay - decay.mT).clamp(max=0).exp()).tril()
        carried = q[:, tokens] @ h[0, :, chunk].float() * decay.exp()
        out[0, :, tokens] = (carried + within @ v[0, :, tokens].float()) * scale
    return out
