"""Attention. Every operator here cuts its batch into sequences and hands each to `attend`."""

from __future__ import annotations

import math
from collections.abc import Sequence
from itertools import pairwise
from typing import TypeAlias

import torch
from torch import Tensor

from ..surface import only, operator, refuse, require
from .cache import read

UNLIMITED = 2147483647
Lengths: TypeAlias = Sequence[int] | Tensor


def attend(
    query: Tensor, key: Tensor, value: Tensor, scale: float, reach: int | None, ahead: int
) -> tuple[Tensor, Tensor]:
    """One sequence as (tokens, heads, size): its output, and each row's log-sum-exp as (tokens, heads).

    The queries are the last tokens of the sequence. Each sees itself, `reach` tokens before it and `ahead`
    tokens after it. If `reach` is None, it sees every token.
    """
    require(query.dtype == key.dtype == value.dtype, "a query, a key and a value of one type")
    key, value = (each.float().repeat_interleave(query.shape[1] // each.shape[1], 1) for each in (key, value))
    scores = torch.einsum("qhd,khd->hqk", query.float(), key) * scale
    hidden = torch.zeros(len(query), len(key), dtype=torch.bool)
    if reach is not None:
        behind = torch.arange(len(key) - len(query), len(key)).unsqueeze(1) - torch.arange(len(key))
        hidden = (behind < -ahead) | (behind > reach)
    scores = scores.masked_fill(hidden, -math.inf)
    # A row that sees no token is padding, and gives zeros. Any other NaN spreads, as it does on a card.
    weights = scores.softmax(-1).masked_fill(hidden.all(-1, keepdim=True), 0.0)
    return torch.einsum("hqk,khd->qhd", weights, value).to(query.dtype), scores.logsumexp(-1).T


def integers(lengths: Lengths | None) -> list[int]:
    if lengths is None:
        refuse("attention without sequence lengths")
    return [int(length) for length in lengths]


def packed(states: Tensor, ends: Lengths | None) -> list[Tensor]:
    return [states[start:end] for start, end in pairwise([0, *integers(ends)])]


def paged(cache: Tensor, block_table: Tensor, lengths: Lengths | None) -> list[Tensor]:
    return [read(cache, block_table[row], length) for row, length in enumerate(integers(lengths))]


def join(first: Tensor, second: Tensor | None) -> Tensor:
    require(second is None or second.dtype == first.dtype, "a rotary part of the same type as the rest")
    return first if second is None else torch.cat([first, second], -1)


def attend_batch(
    query: Tensor,
    ends: Lengths | None,
    keys: list[Tensor],
    values: list[Tensor],
    scale: float,
    reach: int | None,
    ahead: int = 0,
) -> tuple[Tensor, Tensor]:
    """Rows of `query` past the last end are padding, and give zeros."""
    out = query.new_zeros(*query.shape[:2], values[0].shape[-1])
    lse = torch.zeros(query.shape[:2], dtype=torch.float32)
    for (start, end), key, value in zip(pairwise([0, *integers(ends)]), keys, values, strict=True):
        out[start:end], lse[start:end] = attend(query[start:end], key, value, scale, reach, ahead)
    return out, lse


def _band(mask: Tensor | None, sparse_mode: int, pre_tokens: int, next_tokens: int) -> tuple[int | None, int]:
    """`attend`'s `reach` and `ahead`. Mode 0 without a mask sees everything, 3 is causal, and 4 is a band.

    Neither count includes the current token: torch-npu's documentation of `npu_fusion_attention` checks
    mode 4 against a mask that hides only what lies more than `pre_tokens` below the diagonal.
    """
    only(0, 3, 4, sparse_mode=sparse_mode)
    if not sparse_mode:
        only(None, atten_mask=mask)
        return None, 0
    # In these modes the mask is a fixed triangle, whatever the lengths.
    require(mask is not None and mask.shape[-2:] == (2048, 2048), "a mask of 2048 by 2048 in this mode")
    require(mask is not None and mask.dtype in (torch.bool, torch.int8, torch.uint8), "a mask of one byte")
    return (UNLIMITED, 0) if sparse_mode == 3 else (pre_tokens, next_tokens)


@operator(updatable=True)
def npu_fused_infer_attention_score(
    query: Tensor,
    key: Tensor,
    value: Tensor,
    *,
    atten_mask: Tensor | None = None,
    actual_seq_lengths: Sequence[int] | None = None,
    actual_seq_lengths_kv: Sequence[int] | None = None,
    antiquant_scale: Tensor | None = None,
    block_table: Tensor | None = None,
    query_rope: Tensor | None = None,
    key_rope: Tensor | None = None,
    num_heads: int = 1,
    scale: float = 1.0,
    pre_tokens: int = UNLIMITED,
    next_tokens: int = UNLIMITED,
    input_layout: str = "BSH",
    num_key_value_heads: int = 0,
    sparse_mode: int = 0,
    block_size: int = 0,
    antiquant_mode: int = 0,
    softmax_lse_flag: bool = False,
) -> tuple[Tensor, Tensor]:
    """The layouts name axes: T tokens, B sequences, S tokens of one, N heads, D head size; input_output."""
    only("TND", "TND_NTD", "BNSD", "BNSD_NBSD", input_layout=input_layout)
    only(None, 0, antiquant_scale=antiquant_scale, antiquant_mode=antiquant_mode)
    require(block_table is None or block_table.dtype == torch.int32, "a block table of int32")
    band, result_type = _band(atten_mask, sparse_mode, pre_tokens, next_tokens), query.dtype
    if (
        (query.dtype, key.dtype) == (torch.bfloat16, torch.float32)
        and block_table is None
        and not sparse_mode
    ):
        # The plugin's MLA casts the query, but not the earlier chunks of a prompt. Only the stand-in runs a
        # model in float32, so it lets that pass. It refuses the same mix with float16, as a card does.
        query, query_rope, key_rope = (
            each if each is None else each.float() for each in (query, query_rope, key_rope)
        )

    def sequences(states: Tensor) -> list[Tensor]:
        if block_table is None:
            return packed(states, actual_seq_lengths_kv)
        if states.dim() == 3:  # (blocks, block size, heads * size)
            states = states.unflatten(-1, (num_key_value_heads or num_heads, -1))
        elif states.dim() == 4:  # (blocks, heads, block size, size)
            states = states.transpose(1, 2)
        only(4, cache_dimensions=states.dim())
        only(block_size, cache_block_size=states.shape[1])
        return paged(states, block_table, actual_seq_lengths_kv)

    query, keys = join(query, query_rope), sequences(key)
    if key_rope is not None:
        keys = [join(*parts) for parts in zip(keys, sequences(key_rope), strict=True)]
    one_token_each = input_layout.startswith("B")
    if one_token_each:
        only(1, query_tokens=query.shape[2])
        only(True, paged=block_table is not None)
        query, actual_seq_lengths = query.squeeze(2), range(1, len(keys) + 1)
    only(query.shape[1], num_heads=num_heads)
    out, lse = attend_batch(query, actual_seq_lengths, keys, sequences(value), scale, *band)
    if one_token_each:
        out, lse = out.unsqueeze(2), lse.unsqueeze(2)
    if "_N" in input_layout:
        out = out.transpose(0, 1).contiguous()
    return out.to(result_type), lse.unsqueeze(-1) if softmax_lse_flag else lse.new_empty(0)


@operator(updatable=True)
def npu_fused_infer_attention_score_v2(
    query: Tensor,
    key: Tensor,
    value: Tensor,
    *,
    query_rope: Tensor | None = None,
    key_rope: Tensor | None = None,
    atten_mask: Tensor | None = None,
    actual_seq_qlen: Sequence[int] | None = None,
    actual_seq_kvlen: Sequence[int] | None = None,
    block_table: Tensor | None = None,
    num_query_heads: int = 1,
    num_key_value_heads: int = 0,
    softmax_scale: float = 1.0,
    pre_tokens: int = UNLIMITED,
    next_tokens: int = UNLIMITED,
    input_layout: str = "BSH",
    sparse_mode: int = 0,
    block_size: int = 0,
    return_softmax_lse: bool = False,
) -> tuple[Tensor, Tensor]:
    return npu_fused_infer_attention_score(
        query,
        key,
        value,
        query_rope=query_rope,
        key_rope=key_rope,
        atten_mask=atten_mask,
        actual_seq_lengths=actual_seq_qlen,
        actual_seq_lengths_kv=actual_seq_kvlen,
        block_table=block_table,
        num_heads=num_query_heads,
        num_key_value_heads=num_key_value_heads,
        scale=softmax_scale,
        pre_tokens=pre_tokens,
        next_tokens=next_tokens,
        input_layout=input_layout,
        sparse_mode=sparse_mode,
        block_size=block_size,
        softmax_lse_flag=return_softmax_lse,
    )


@operator()
def npu_attention_update(
    lse: Sequence[Tensor], local_out: Sequence[Tensor], update_type: int
) -> tuple[Tensor, Tensor | None]:
    """Merge the results of attending to separate parts of a context."""
    only(0, 1, update_type=update_type)
    parts = torch.stack(list(lse))
    merged = (parts.softmax(0).unsqueeze(-1) * torch.stack(list(local_out))).sum(0)
    return merged, parts.logsumexp(0) if update_type else None


@operator()
def npu_fusion_attention(
    query: Tensor,
    key: Tensor,
    value: Tensor,
    head_num: int,
    input_layout: str,
    pse: Tensor | None = None,
    padding_mask: Tensor | None = None,
    atten_mask: Tensor | None = None,
    scale: float = 1.0,
    keep_prob: float = 1.0,
    pre_tockens: int = UNLIMITED,
    next_tockens: int = UNLIMITED,
    inner_precise: int = 0,
    prefix: Sequence[int] | None = None,
    actual_seq_qlen: Sequence[int] | None = None,
    actual_seq_kvlen: Sequence[int] | None = None,
    sparse_mode: int = 0,
) -> list[Tensor]:
    """Attention without a cache. The real one also returns what a backward pass needs."""
    only("TND", input_layout=input_layout)
    only(None, pse=pse, padding_mask=padding_mask, prefix=prefix)
    only(1, keep_prob=keep_prob)
    keys, values = packed(key, actual_seq_kvlen), packed(value, actual_seq_kvlen)
    band = _band(atten_mask, sparse_mode, pre_tockens, next_tockens)
    return [attend_batch(query, actual_seq_qlen, keys, values, scale, *band)[0]]
