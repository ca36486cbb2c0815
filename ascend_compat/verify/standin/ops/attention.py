"""Attention. Every operator here cuts its batch into sequences and hands each to `attend`."""

from __future__ import annotations

import math
from collections.abc import Sequence
from itertools import accumulate, pairwise
from typing import TypeAlias

import torch
from torch import Tensor

from ..surface import only, operator, refuse
from .cache import read

UNLIMITED = 2147483647
Lengths: TypeAlias = Sequence[int] | Tensor


def attend(query: Tensor, key: Tensor, value: Tensor, scale: float, causal: bool) -> tuple[Tensor, Tensor]:
    """One sequence as (tokens, heads, size): its output, and each row's log-sum-exp as (tokens, heads).

    The queries are the last tokens of the sequence.
    """
    key, value = (each.float().repeat_interleave(query.shape[1] // each.shape[1], 1) for each in (key, value))
    scores = torch.einsum("qhd,khd->hqk", query.float(), key) * scale
    if causal:
        future = torch.ones(len(query), len(key), dtype=torch.bool).triu(len(key) - len(query) + 1)
        scores = scores.masked_fill(future, -math.inf)
    return torch.einsum("hqk,khd->qhd", scores.softmax(-1), value).to(query.dtype), scores.logsumexp(-1).T


def _integers(lengths: Lengths | None) -> list[int]:
    if lengths is None:
        refuse("attention without sequence lengths")
    return [int(length) for length in lengths]


def _packed(states: Tensor, ends: Lengths | None) -> list[Tensor]:
    return [states[start:end] for start, end in pairwise([0, *_integers(ends)])]


def _paged(cache: Tensor, block_table: Tensor, lengths: Lengths | None) -> list[Tensor]:
    return [read(cache, block_table[row], length) for row, length in enumerate(_integers(lengths))]


def _join(first: Tensor, second: Tensor | None) -> Tensor:
    return first if second is None else torch.cat([first, second], -1)


def _attend_batch(
    query: Tensor, ends: Lengths | None, keys: list[Tensor], values: list[Tensor], scale: float, causal: bool
) -> tuple[Tensor, Tensor]:
    """Rows of `query` past the last end are padding, and give zeros."""
    out = query.new_zeros(*query.shape[:2], values[0].shape[-1])
    lse = torch.zeros(query.shape[:2], dtype=torch.float32)
    for (start, end), key, value in zip(pairwise([0, *_integers(ends)]), keys, values, strict=True):
        out[start:end], lse[start:end] = attend(query[start:end], key, value, scale, causal)
    return out, lse


@operator()
def npu_fused_infer_attention_score(
    query: Tensor,
    key: Tensor,
    value: Tensor,
    *,
    atten_mask: Tensor | None = None,
    actual_seq_lengths: Lengths | None = None,
    actual_seq_lengths_kv: Lengths | None = None,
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
    only(UNLIMITED, pre_tokens=pre_tokens)
    only(0, 3, sparse_mode=sparse_mode)
    causal = sparse_mode == 3  # the mask is then a fixed triangle, whatever the lengths
    if causal != (atten_mask is not None):
        refuse(f"attention with sparse_mode={sparse_mode} and {'no' if causal else 'a'} mask")
    only(UNLIMITED, 0 if causal else UNLIMITED, next_tokens=next_tokens)

    def sequences(states: Tensor) -> list[Tensor]:
        if block_table is None:
            return _packed(states, actual_seq_lengths_kv)
        if states.dim() == 3:  # (blocks, block size, heads * size)
            states = states.unflatten(-1, (num_key_value_heads or num_heads, -1))
        elif states.dim() == 4:  # (blocks, heads, block size, size)
            states = states.transpose(1, 2)
        only(4, cache_dimensions=states.dim())
        only(block_size, cache_block_size=states.shape[1])
        return _paged(states, block_table, actual_seq_lengths_kv)

    query, keys = _join(query, query_rope), sequences(key)
    if key_rope is not None:
        keys = [_join(*parts) for parts in zip(keys, sequences(key_rope), strict=True)]
    one_token_each = input_layout.startswith("B")
    if one_token_each:
        only(1, query_tokens=query.shape[2])
        only(True, paged=block_table is not None)
        query, actual_seq_lengths = query.squeeze(2), range(1, len(keys) + 1)
    only(query.shape[1], num_heads=num_heads)
    out, lse = _attend_batch(query, actual_seq_lengths, keys, sequences(value), scale, causal)
    if one_token_each:
        out, lse = out.unsqueeze(2), lse.unsqueeze(2)
    if "_N" in input_layout:
        out = out.transpose(0, 1).contiguous()
    return out, lse.unsqueeze(-1) if softmax_lse_flag else lse.new_empty(0)


@operator()
def npu_fused_infer_attention_score_v2(
    query: Tensor,
    key: Tensor,
    value: Tensor,
    *,
    query_rope: Tensor | None = None,
    key_rope: Tensor | None = None,
    atten_mask: Tensor | None = None,
    actual_seq_qlen: Lengths | None = None,
    actual_seq_kvlen: Lengths | None = None,
    block_table: Tensor | None = None,
    num_query_heads: int = 1,
    num_key_value_heads: int = 0,
    softmax_scale: float = 1.0,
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


@operator("atb")
def npu_ring_mla(
    q_nope: Tensor,
    q_rope: Tensor,
    k_nope: Tensor,
    k_rope: Tensor,
    value: Tensor,
    mask: Tensor,
    seqlen: Tensor,
    head_num: int,
    kv_head_num: int,
    *,
    pre_out: Tensor | None = None,
    prev_lse: Tensor | None = None,
    qk_scale: float = 1,
    kernel_type: str | None = None,
    mask_type: str | None = None,
    input_layout: str | None = None,
    calc_type: str | None = None,
    output: Tensor,
    softmax_lse: Tensor,
) -> tuple[Tensor, Tensor]:
    """MLA prefill over one part of the context, merged into the result of the parts before it."""
    only("mask_type_triu", "no_mask", mask_type=mask_type)
    only("type_bsnd", input_layout=input_layout)
    only("calc_type_first_ring" if pre_out is None else "calc_type_default", calc_type=calc_type)
    query_ends, key_ends = seqlen.expand(2, -1).cumsum(-1)
    keys, values = _packed(_join(k_nope, k_rope), key_ends), _packed(value, key_ends)
    out, lse = _attend_batch(
        _join(q_nope, q_rope), query_ends, keys, values, qk_scale, mask_type != "no_mask"
    )
    if pre_out is not None and prev_lse is not None:
        out, lse = npu_attention_update([lse, prev_lse.T], [out, pre_out], 1)
    return output.copy_(out), softmax_lse.copy_(lse.T)


@operator()
def _npu_flash_attention(
    query: Tensor,
    key: Tensor,
    value: Tensor,
    mask: Tensor,
    seq_len: Tensor,
    scale_value: float,
    num_heads: int,
    num_kv_heads: int,
    out: Tensor,
) -> None:
    only(True, causal_mask=torch.equal(mask != 0, torch.ones_like(mask, dtype=torch.bool).triu(1)))
    ends = list(accumulate(_integers(seq_len)))
    result, _ = _attend_batch(query, ends, _packed(key, ends), _packed(value, ends), scale_value, causal=True)
    out.copy_(result.view_as(out))


@operator()
def _npu_flash_attention_unpad(
    query: Tensor,
    key: Tensor,
    value: Tensor,
    seq_len: Tensor,
    scale_value: float,
    num_heads: int,
    num_kv_heads: int,
    out: Tensor,
) -> None:
    ends = list(accumulate(_integers(seq_len)))
    keys, values = _packed(key, ends), _packed(value, ends)
    out.copy_(_attend_batch(query, ends, keys, values, scale_value, causal=False)[0].view_as(out))


@operator()
def _npu_paged_attention(
    query: Tensor,
    key_cache: Tensor,
    value_cache: Tensor,
    num_kv_heads: int,
    num_heads: int,
    scale_value: float,
    block_table: Tensor,
    context_lens: Tensor,
    out: Tensor,
) -> None:
    keys, values = (_paged(cache, block_table, context_lens) for cache in (key_cache, value_cache))
    result, _ = _attend_batch(query, range(1, len(keys) + 1), keys, values, scale_value, causal=False)
    out.copy_(result.view_as(out))


@operator()
def _npu_flash_attention_qlens(
    query: Tensor,
    key_cache: Tensor,
    value_cache: Tensor,
    block_table: Tensor,
    mask: Tensor,
    seq_len: Tensor,
    context_lens: Tensor,
    num_kv_heads: int,
    num_heads: int,
    scale_value: float,
    out: Tensor,
) -> None:
    only(True, causal_mask=torch.equal(mask != 0, torch.ones_like(mask, dtype=torch.bool).triu(1)))
    keys, values = (_paged(cache, block_table, context_lens) for cache in (key_cache, value_cache))
    result, _ = _attend_batch(query, seq_len.cumsum(0), keys, values, scale_value, causal=True)
    out.copy_(result.view_as(out))
