"""Random weights that depend only on their names, so that two engines make the same."""

from __future__ import annotations

import zlib
from collections.abc import Mapping
from typing import Any

from ascend_compat.verify.inside.miniature.shrink import HIDDEN

LARGEST = 400_000_000
_INPUT_SCALE = 5 / 127  # the inputs of a projection are normalised, and stay within 5
_INT8_SPREAD, _INT4_SPREAD = 73, 4.6  # the standard deviations of uniform integers


class StandInMemoryError(MemoryError):
    """`verify` knows this name, and does not blame the pair for it."""


def refuse_large(tensors: Mapping[str, Any]) -> None:
    if (size := sum(each.numel() for each in tensors.values())) > LARGEST:
        name = max(tensors, key=lambda name: tensors[name].numel())
        raise StandInMemoryError(
            f"the CPU stand-in holds {LARGEST:,} weights, and the shrunk model has {size:,}, most in {name}"
        )


def seeded(name: str, like: Any, rank: int = 0) -> Any:
    """Scaled so that every layer moves the output."""
    import torch

    generator = torch.Generator().manual_seed(zlib.crc32(name.encode()) + rank)
    leaf, shape = name.rpartition(".")[2], like.shape
    if like.dtype == torch.int8 and "offset" not in leaf:
        return torch.randint(-127, 128, shape, generator=generator)
    if leaf.endswith("_packed"):
        return torch.randint(-(2**31), 2**31, shape, generator=generator)
    if "offset" in leaf or not like.is_floating_point():
        return torch.zeros(shape)
    noise = torch.randn(shape, generator=generator)
    if "input_scale" in leaf:
        return torch.full(shape, _INPUT_SCALE)
    if "_scale" in leaf:
        spread = _INT4_SPREAD if like.ndim == 3 and shape[-1] > 1 else _INT8_SPREAD  # by group
        return (1 + 0.1 * noise) / spread / HIDDEN**0.5 * (_INPUT_SCALE if "deq" in leaf else 1)
    if like.ndim < 2:
        return 0.1 * noise + (leaf == "weight") - 3 * (leaf == "A_log")
    if "head." in name:  # a few tokens take most of the probability, so that some drafts are right
        noise[64:68] *= 8
    inputs = shape[-1] if like.ndim == 3 else noise[0].numel()
    return noise / inputs**0.5
