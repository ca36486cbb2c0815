"""The attention of Huawei's ATB library, which writes into tensors that it is given."""

from __future__ import annotations

from itertools import accumulate

import torch
from torch import Tensor

from ..surface import only, operator, require
from .attention import UNLIMITED, attend_batch, integers, join, npu_attention_update, packed, paged
from .cache import by_token


def _cached(cache: Tensor, block_table: Tensor, lengths: Tensor, heads: int) -> list[Tensor]:
    """Return each sequence's part of a cache as (tokens, heads, size)."""
    return [
        each.flatten(1).unflatten(1, (heads, -1)) for each in paged(by_token(cache), block_table, lengths)
    ]


def _is_causal(mask: Tensor) -> bool:
    """Read one of the fixed masks of 2048 by 2048, which is either a triangle or empty."""
    if mask.dim() == 4:  # in strips of 16 columns, as a 310P stores it
        mask = mask[0].transpose(0, 1).flatten(1)
    require(mask.shape == (2048, 2048), "a mask of 2048 by 2048")
    if not mask.any():
        return False
    only(True, causal_mask=torch.equal(mask != 0, torch.ones_like(mask, dtype=torch.bool).triu(1)))
    return True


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
    keys, values = packed(join(k_nope, k_rope), key_ends), packed(value, key_ends)
    out, lse = attend_batch(
        join(q_nope, q_rope),
        query_ends,
        keys,
        values,
        qk_scale,
        None if mask_type == "no_mask" else UNLIMITED,
    )
    if pre_out is not None and prev_lse is not None:
        out, lse = npu_attention_update([lse, prev_lse.T], [out, pre_out], 1)
    return output.copy_(out), softmax_lse.copy_(lse.T)


@operator(writes=["out"])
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
    ends = list(accumulate(integers(seq_len)))
    result, _ = attend_batch(query, ends, packed(key, ends), packed(value, ends), scale_value, UNLIMITED)
    out.copy_(result.view_as(out))


@operator(writes=["out"])
def _npu_flash_attention_v3(
    query: Tensor,
    key: Tensor,
    value: Tensor,
    mask: Tensor,
    seq_len: Tensor,
    scale_value: float,
    num_heads: int,
    num_kv_heads: int,
    *,
    mask_type: int | None = 3,
    out: Tensor,
) -> None:
    """A 310P's prefill without a cache."""
    only(3, mask_type=mask_type)
    ends, reach = list(accumulate(integers(seq_len))), UNLIMITED if _is_causal(mask) else None
    result, _ = attend_batch(query, ends, packed(key, ends), packed(value, ends), scale_value, reach)
    out.copy_(result.view_as(out))


@operator(writes=["out"])
def _npu_paged_attention_splitfuse_v2(
    query: Tensor,
    key_cache: Tensor,
    value_cache: Tensor,
    block_table: Tensor,
    context_lens: Tensor,
    mask: Tensor,
    seq_len: Tensor,
    num_kv_heads: int,
    num_heads: int,
    scale_value: float,
    *,
    mask_type: int | None = 5,
    out: Tensor,
) -> None:
    """A 310P's prefill of a chunk whose context is in the cache."""
    only(5, mask_type=mask_type)
    only(True, causal_mask=_is_causal(mask))
    keys, values = (
        _cached(cache, block_table, context_lens, num_kv_heads) for cache in (key_cache, value_cache)
    )
    result, _ = attend_batch(query, seq_len.cumsum(0), keys, values, scale_value, UNLIMITED)
    out.copy_(result.view_as(out))


@operator(writes=["out"])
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
    ends = list(accumulate(integers(seq_len)))
    keys, values = packed(key, ends), packed(value, ends)
    out.copy_(attend_batch(query, ends, keys, values, scale_value, None)[0].view_as(out))


@operator(writes=["out"])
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
    *,
    workspace: Tensor | None = None,
) -> None:
    keys, values = (
        _cached(cache, block_table, context_lens, num_kv_heads) for cache in (key_cache, value_cache)
    )
    result, _ = attend_batch(query, range(1, len(keys) + 1), keys, values, scale_value, None)
    out.copy_(result.view_as(out))


@operator(writes=["out"])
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
    keys, values = (paged(cache, block_table, context_lens) for cache in (key_cache, value_cache))
    result, _ = attend_batch(query, seq_len.cumsum(0), keys, values, scale_value, UNLIMITED)
    out.copy_(result.view_as(out))


@operator()
def _npu_paged_attention_get_workspace(
    query: Tensor,
    key_cache: Tensor,
    value_cache: Tensor,
    num_kv_heads: int,
    num_heads: int,
    scale_value: float,
    block_table: Tensor,
    context_lens: Tensor,
    out: Tensor,
) -> Tensor:
    return torch.empty(1)
