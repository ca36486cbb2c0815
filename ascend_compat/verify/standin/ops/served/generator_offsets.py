"""A card's generator has an offset, which the plugin winds back when it discards a sampled token.

A CPU's has none. Here the move is traced, and the draws go on from where they are.
"""

from __future__ import annotations

from typing import Any

import torch

from ... import trace

_make = type(torch.Generator).__call__


class _WithOffset(torch._C.Generator):  # type: ignore[misc]
    def get_offset(self) -> int:
        return 0

    def set_offset(self, offset: int) -> None:
        trace.record("generator.set_offset", generator=self, moved_by=offset)


def _make_with_offset(cls: Any, device: object = "cpu") -> Any:
    return _WithOffset() if str(device).startswith("npu") else _make(cls, device)


type(torch.Generator).__call__ = _make_with_offset
