"""Writing and reading the paged KV cache, whose shape is (blocks, block size, heads, head size)."""

from __future__ import annotations

import torch
from torch import Tensor

from ..chips import CHIP
from ..surface import nothing, only, operator
from .layers import npu_rms_norm
from .rotary import npu_interleave_rope


def by_token(cache: Tensor) -> Tensor:
    """Return a view with tokens on the second axis. A 310P stores (blocks, width / 16, block size, 16)."""
    return cache.transpose(1, 2) if CHIP.name == "310P" else cache


def write(cache: Tensor, slots: Tensor, rows: Tensor) -> None:
    """A negative slot marks padding."""
    slots = slots.flatten().long()
    real = slots >= 0
    block_size = cache.shape[1]
    cache[slots[real] // block_size, slots[real] % block_size] = rows.reshape(-1, *cache.shape[2:])[real]


def read(cache: Tensor, blocks: Tensor, length: int, start: int = 0) -> Tensor:
    """`length` tokens of the sequence that is stored in `blocks`."""
    positions = torch.arange(start, start + length)
    block_size = cache.shape[1]
    return cache[blocks.long()[positions // block_size], positions % block_size]


@operator()
def _npu_reshape_and_cache(
    key: Tensor, value: Tensor, key_cache: Tensor, value_cache: Tensor, slot_indices: Tensor
) -> None:
    write(by_token(key_cache), slot_indices, key)
    write(by_token(value_cache), slot_indices, value)


@operator()
def npu_scatter_pa_kv_cache(
    key: Tensor,
    value: Tensor,
    key_cache: Tensor,
    value_cache: Tensor,
    slot_mapping: Tensor,
    *,
    cache_mode: str = "PA_NZ",
) -> None:
    only("Norm", cache_mode=cache_mode)
    _npu_reshape_and_cache(key, value, key_cache, value_cache, slot_mapping)


@operator()
def npu_kv_rmsnorm_rope_cache(
    kv: Tensor,
    gamma: Tensor,
    cos: Tensor,
    sin: Tensor,
    index: Tensor,
    k_cache: Tensor,
    ckv_cache: Tensor,
    *,
    c_kv_scale: Tensor | None = None,
    epsilon: float = 1e-5,
    cache_mode: str = "Norm",
    is_output_kv: bool = False,
) -> tuple[Tensor, Tensor, Tensor | None, Tensor | None]:
    """MLA: normalise the latent part of `kv`, rotate the rest, and store both."""
    only("PA", "PA_BNSD", cache_mode=cache_mode)
    only(None, c_kv_scale=c_kv_scale)
    latent, _ = npu_rms_norm(kv[..., : len(gamma)], gamma, epsilon)
    rotated = npu_interleave_rope(kv[..., len(gamma) :], cos, sin)
    _npu_reshape_and_cache(rotated, latent, k_cache, ckv_cache, index)
    return (k_cache, ckv_cache, rotated, latent) if is_output_kv else (k_cache, ckv_cache, None, None)


@operator()
def npu_gather_pa_kv_cache(
    key_cache: Tensor,
    value_cache: Tensor,
    block_tables: Tensor,
    seq_lens: Tensor,
    key: Tensor,
    value: Tensor,
    *,
    seq_offset: Tensor | None = None,
) -> None:
    starts = [0] * len(seq_lens) if seq_offset is None else seq_offset.tolist()
    spans = list(zip(block_tables, seq_lens.tolist(), starts, strict=True))
    for cache, out in ((key_cache, key), (value_cache, value)):
        out.copy_(torch.cat([read(cache, *span) for span in spans]))


@operator("atb")
def npu_paged_cache_load(
    key_cache: Tensor,
    value_cache: Tensor,
    block_table: Tensor,
    context_lens: Tensor,
    *,
    seq_starts: Tensor | None = None,
    key: Tensor,
    value: Tensor,
) -> tuple[Tensor, Tensor]:
    npu_gather_pa_kv_cache(
        key_cache, value_cache, block_table, context_lens, key, value, seq_offset=seq_starts
    )
    return key, value


@operator(writes=["input"])
def npu_scatter_nd_update_(input: Tensor, indices: Tensor, updates: Tensor) -> Tensor:
    scatter_rows(input, indices, updates)
    return input


@operator("_C_ascend", name="npu_scatter_nd_update_sk", writes=["var"], shape=nothing)
@operator("_C_ascend", name="npu_scatter_nd_update_v2", writes=["var"], shape=nothing)
def scatter_rows(var: Tensor, indices: Tensor, update: Tensor) -> None:
    """Each row of `indices` gives the leading coordinates of one update. A negative one marks padding."""
    indices = indices.reshape(-1, indices.shape[-1]).long()
    real = (indices >= 0).all(-1)
    var[tuple(indices[real].T)] = update.reshape(len(indices), *var.shape[indices.shape[1] :])[real]


@operator(writes=["key_cache"], shape=lambda key, slot_mapping, *, key_cache: key_cache)
def npu_scatter_pa_cache(key: Tensor, slot_mapping: Tensor, *, key_cache: Tensor) -> Tensor:
    write(key_cache, slot_mapping, key)
    return key_cache
