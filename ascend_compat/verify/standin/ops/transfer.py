"""Copies between the host's memory and the card's."""

from __future__ import annotations

import ctypes

import torch
from torch import Tensor

from ..surface import operator, require


@operator("_C_ascend")
def swap_blocks_batch(x: Tensor, y: Tensor, z: Tensor, direction: int) -> None:
    """Copies `z[i]` bytes from the address `x[i]` to the address `y[i]`."""
    require(x.dtype == y.dtype == z.dtype == torch.int64, "addresses and sizes in int64")
    require(direction in (0, 1, 2), "a direction of 0, 1 or 2")
    for source, destination, size in zip(x.tolist(), y.tolist(), z.tolist(), strict=True):
        ctypes.memmove(destination, source, size)
