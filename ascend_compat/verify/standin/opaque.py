"""Calls whose result the stand-in cannot compute, and makes up.

Such a run says nothing about the true output, so it is compared with its native pair only.
"""

from __future__ import annotations

import zlib
from collections import Counter

import torch

calls: Counter[str] = Counter()
"""How often this process has made each opaque call."""


def generator(name: str) -> torch.Generator:
    """Count one opaque call, and return the source of its made-up values.

    The seed leaves out the call's inputs, so that one difference between two pairs does not spread.
    """
    calls[name] += 1
    return torch.Generator().manual_seed(zlib.crc32(f"{name} {calls[name]}".encode()))
