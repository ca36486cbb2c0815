"""Sparse attention, as opaque operators: an indexer chooses tokens, and attention reads only those."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise

import torch
from torch import Tensor

from ..opaque import generator, made_up, opaque
from ..surface import require

#: The cores' shares of the work, which one operator plans and the next one reads.
_PLAN = (1024,)


def _chosen(query: Tensor, key: Tensor, count: int, paged: bool, seen: Sequence[int] = ()) -> Tensor:
    """For each query, up to `count` different tokens of the `seen` that it may attend to, and then -1."""
    shape = (*query.shape[:-2], key.shape[2 if paged else -2], count)
    if query.is_meta:
        return made_up(shape, torch.int32)
    chosen, source = torch.full(shape, -1, dtype=torch.int32), generator("the tokens that an indexer chooses")
    for row, visible in zip(chosen.view(-1, *shape[-2:]), seen, strict=False):  # later rows are padding
        tokens = torch.randperm(max(visible, 0), generator=source)[:count]
        row[:, : len(tokens)] = tokens
    return chosen


def _causal(ends: Tensor | None, lengths: Tensor | None, ratio: int = 1) -> list[int]:
    """How many keys each query sees. The queries end their sequences, and a key stands for `ratio` tokens."""
    if ends is None or lengths is None or ends.is_meta:
        return []
    spans = zip(pairwise([0, *ends.tolist()]), lengths.tolist(), strict=False)
    return [(length - end + row + 1) // ratio for (start, end), length in spans for row in range(start, end)]


@opaque("npu", "npu_quant_lightning_indexer")
@opaque("_C_ascend", "npu_lightning_indexer_quant")
def indices(
    query: Tensor,
    key: Tensor,
    actual_seq_lengths_query: Tensor | None,
    actual_seq_lengths_key: Tensor | None,
    block_table: Tensor | None,
    sparse_count: int,
    cmp_ratio: int = 1,
) -> Tensor:
    require(sparse_count > 0, "a positive sparse_count")
    for each in (actual_seq_lengths_query, actual_seq_lengths_key, block_table):
        require(each is None or each.dtype == torch.int32, "lengths and a block table of int32")
    seen = _causal(actual_seq_lengths_query, actual_seq_lengths_key, cmp_ratio)
    return _chosen(query, key, sparse_count, block_table is not None, seen)


@opaque("npu", "npu_lightning_indexer")
@opaque("_C_ascend", "npu_lightning_indexer", "npu_vllm_quant_lightning_indexer")
def indices_and_scores(
    query: Tensor,
    key: Tensor,
    actual_seq_lengths_query: Tensor | None,
    actual_seq_lengths_key: Tensor | None,
    block_table: Tensor | None,
    sparse_count: int,
    return_value: bool,
    cmp_ratio: int = 1,
) -> tuple[Tensor, Tensor]:
    require(query.dtype == key.dtype, "a query and a key of one type")
    lengths = actual_seq_lengths_query, actual_seq_lengths_key
    chosen = indices(query, key, *lengths, block_table, sparse_count, cmp_ratio)
    kind = query.dtype if query.element_size() > 1 else torch.float32
    return chosen, made_up(chosen.shape if return_value else (0,), kind)


@opaque("_C_ascend", "npu_quant_lightning_indexer_v2", "npu_quant_lightning_indexer_local_candidates")
def compressed_indices_and_scores(
    query: Tensor,
    key: Tensor,
    topk: int,
    cu_seqlens_q: Tensor | None,
    seqused_k: Tensor | None,
    block_table: Tensor | None,
    cmp_residual_k: Tensor | None = None,
    cmp_ratio: int = 1,
    return_value: int = 2,
) -> tuple[Tensor, Tensor]:
    """`seqused_k` counts keys, and `cmp_residual_k` the later tokens that do not yet fill one."""
    seen = []
    if cu_seqlens_q is not None and seqused_k is not None:
        tokens = seqused_k * cmp_ratio + (0 if cmp_residual_k is None else cmp_residual_k)
        seen = _causal(cu_seqlens_q[1:], tokens, cmp_ratio)
    chosen = _chosen(query, key, topk, block_table is not None, seen)
    kind = torch.float32 if return_value == 2 and query.dtype == torch.int8 else torch.bfloat16
    return chosen, made_up(chosen.shape if return_value else (0,), kind)


@opaque("_C_ascend")
def npu_quant_lightning_indexer_v3(
    query: Tensor,
    key: Tensor,
    topk: int,
    cu_seqlens_q: Tensor | None,
    seqused_k: Tensor | None,
    block_table: Tensor | None,
    cmp_residual_k: Tensor | None,
    cmp_ratio: int,
    candidate_mode: int,
    candidate_topk_blocks: int,
    return_value: int | None = None,
) -> tuple[Tensor, ...]:
    """In mode 1 it also names blocks for later layers. The releases that take `return_value` count them."""
    lengths = cu_seqlens_q, seqused_k, block_table, cmp_residual_k, cmp_ratio
    chosen, scores = compressed_indices_and_scores(query, key, topk, *lengths, return_value or 0)
    named = candidate_mode == 1
    blocks = made_up((*chosen.shape[:-1], candidate_topk_blocks) if named else (0,), torch.int32)
    counts = made_up(chosen.flatten(0, -3).shape[:2] if named else (0,), torch.int32)
    return (chosen, scores, blocks) if return_value is None else (chosen, scores, blocks, counts)


@opaque(
    "_C_ascend",
    "npu_generic_block_sparse_attention_metadata",
    "npu_kv_quant_sparse_attn_sharedkv_metadata",
    "npu_quant_lightning_indexer_v2_metadata",
    "npu_quant_sparse_lightning_indexer_metadata",
    "npu_sparse_attn_sharedkv_metadata",
    "npu_sparse_flash_mla_metadata",
    "npu_vllm_quant_lightning_indexer_metadata",
)
def plan() -> Tensor:
    return made_up(_PLAN, torch.int32)


def _for_each_row(query: Tensor, key: Tensor, wanted: bool) -> Tensor:
    """A statistic of the softmax, in which the query's heads are grouped by the head of keys they read."""
    heads = key.shape[-2]
    shape = (*query.shape[:-3], heads, query.shape[-3], query.shape[-2] // heads)
    return made_up(shape if wanted else (0,))


@opaque(
    "_C_ascend",
    "npu_sparse_flash_attention",
    "npu_kv_quant_sparse_flash_attention",
    "npu_kv_quant_sparse_flash_attention_vllm",
)
def attention(
    query: Tensor,
    key: Tensor,
    sparse_indices: Tensor,
    layout_query: str,
    return_softmax_lse: bool,
    rope_head_dim: int = 0,
) -> tuple[Tensor, Tensor, Tensor]:
    """With a quantised cache the query includes its rotary part, which the output lacks."""
    require(layout_query in ("TND", "BSND") and query.dim() == len(layout_query), "a TND or BSND query")
    require(sparse_indices.dtype == torch.int32, "indices of int32")
    out = made_up((*query.shape[:-1], query.shape[-1] - rope_head_dim), query.dtype)
    largest, total = (_for_each_row(query, key, return_softmax_lse) for _ in range(2))
    # The plugin takes the logarithm of the sum, so that must be positive.
    return out, largest, torch.ones(total.shape, dtype=total.dtype, device=query.device)


@opaque("_C_ascend", "npu_sparse_attn_sharedkv", "npu_kv_quant_sparse_attn_sharedkv")
def attention_with_shared_keys(q: Tensor, return_softmax_lse: bool) -> tuple[Tensor, Tensor]:
    return made_up(q), made_up((*q.shape[:-1], 1) if return_softmax_lse else (0,))


@opaque("_C_ascend")
def npu_sparse_flash_mla(
    q: Tensor, ori_kv: Tensor | None, cmp_kv: Tensor, return_softmax_lse: bool
) -> tuple[Tensor, Tensor]:
    return made_up(q), _for_each_row(q, cmp_kv if ori_kv is None else ori_kv, return_softmax_lse)


@opaque("_C_ascend")
def npu_hy4_kv_quant_sparse_flash_attention(query: Tensor) -> Tensor:
    require(query.dim() == 4, "a query of four dimensions")
    return made_up((*query.shape[:3], 512), query.dtype)


@opaque("_C_ascend", "npu_sparse_attention_score", "npu_sparse_attention_score_prefill")
def attention_to_blocks(query: Tensor, attention_out_dtype: torch.dtype | None = None) -> Tensor:
    quantised = query.dtype == torch.float8_e4m3fn
    return made_up(query, (attention_out_dtype or torch.bfloat16) if quantised else None)


@opaque("_C_ascend")
def npu_msa_index_score(query: Tensor, block_table: Tensor) -> Tensor:
    return made_up((query.shape[1], query.shape[0], (block_table.shape[1] + 15) // 16 * 16))


@opaque("_C_ascend")
def npu_k2q_csr(q2k: Tensor, total_rows: int) -> tuple[Tensor, ...]:
    """For each block of keys, the queries that chose it, as a sparse matrix. This one has no entries."""
    heads, tokens, count = q2k.shape
    widths = (total_rows + 1 if total_rows >= 0 else 2, tokens * count, tokens * count)
    return tuple(made_up((heads, width), torch.int32) for width in widths)


@opaque("_C_ascend")
def compressor(x: Tensor, norm_weight: Tensor, rope_sin: Tensor, cmp_ratio: int) -> Tensor:
    """One key for every `cmp_ratio` tokens. Only this operator reads its state, so that is not written."""
    rows = (x.shape[0], (x.shape[1] + cmp_ratio - 1) // cmp_ratio) if x.dim() == 3 else rope_sin.shape[:1]
    return made_up((*rows, norm_weight.shape[0]), x.dtype)


@opaque("_C_ascend")
def compressor_metadata(
    rope_cos: Tensor, num_compressed_tokens: int, slot_mapping_format: int
) -> tuple[Tensor, Tensor, Tensor]:
    """The rotation and the slot of each compressed key. Format 2 gives a slot as a block and an offset."""
    cos, sin = (made_up((num_compressed_tokens, 1, 1, rope_cos.shape[1]), rope_cos.dtype) for _ in range(2))
    slots = (num_compressed_tokens, 2) if slot_mapping_format == 2 else (num_compressed_tokens,)
    return cos, sin, made_up(slots, torch.int32)


@opaque("_C_ascend", writes=["key_cache_in"])
def store_kv_block() -> None:
    """Its schema does not say that it writes."""


@opaque("_C_ascend", writes=["group_len", "group_key_idx", "group_key_cache_idx"])
def store_kv_block_metadata() -> None:
    """Its schema does not say that it writes."""


@opaque("_C_ascend")
def npu_hamming_dist_top_k(q: Tensor, k_comp: Tensor, indices: Tensor | None) -> Tensor:
    return made_up((q.shape[0], k_comp.shape[1], 512) if indices is None else indices, torch.int32)


@opaque("_C_ascend")
def npu_reshape_and_cache_bnsd(k_comp: Tensor) -> Tensor:
    return made_up(k_comp)


@opaque("_C_ascend")
def npu_sign_bits_pack(input: Tensor, size: int) -> Tensor:
    return made_up((size, (input.shape[0] + 7) // 8 // size), torch.uint8)


@opaque()
def npu_sign_bits_unpack(input: Tensor, size: int, dtype: torch.dtype) -> Tensor:
    return made_up((size, input.shape[0] * 8 // size), dtype)
