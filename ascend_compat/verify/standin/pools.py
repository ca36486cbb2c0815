"""The memory pools behind sleep mode. Memory that is released loses what it held."""

from __future__ import annotations

import contextlib
import ctypes
from collections.abc import Callable, Iterator
from typing import Any

from torch import UntypedStorage
from torch.utils._python_dispatch import TorchDispatchMode
from torch.utils._pytree import tree_leaves

from . import memory, trace

_report_allocation: list[Callable[[tuple[int, int, int, int]], None]] = []
released: dict[int, int] = {}
"""The size at each address."""


def init_module(on_allocation: Callable[[tuple[int, int, int, int]], None], on_free: object) -> None:
    _report_allocation[:] = [on_allocation]


def python_unmap_and_release(device: int, size: int, address: int, handle: int) -> None:
    trace.record("unmap_and_release", address=address, size=size)
    if address in released:
        raise RuntimeError("the same memory was released twice")
    released[address] = size
    ctypes.memset(address, 0x7F, size)  # a huge number in every floating type, and no NaN to be masked


def python_create_and_map(device: int, size: int, address: int, handle: int) -> None:
    trace.record("create_and_map", address=address, size=size)
    del released[address]
    ctypes.memset(address, 0, size)


def memcpy(destination: int, room: int, source: int, size: int, direction: int) -> int:
    trace.record("acl.rt.memcpy", destination=destination, source=source, size=size, direction=direction)
    ctypes.memmove(destination, source, size)
    return 0


class NPUPluggableAllocator:
    def __init__(self, library: str | None, allocate: str, free: str) -> None:
        self._allocator = self


class MemPool:
    def __init__(self, allocator: object = None) -> None:
        self.memory: list[UntypedStorage] = []  # kept for good, since its addresses have been handed out

    def snapshot(self) -> list[dict[str, object]]:
        """Each allocation is a segment of one block."""
        segments: list[dict[str, object]] = []
        for each in self.memory:
            block = {"address": each.data_ptr(), "size": each.nbytes(), "state": "active_allocated"}
            sizes = dict.fromkeys(("total_size", "allocated_size"), each.nbytes())
            segments.append({"address": each.data_ptr(), **sizes, "blocks": [block]})
        return segments


class _Allocations(TorchDispatchMode):  # type: ignore[misc]
    """Puts the card's memory that operators allocate into a pool."""

    def __init__(self, pool: MemPool) -> None:
        super().__init__()
        self.pool = pool

    def __torch_dispatch__(
        self, func: Any, types: object, args: tuple[Any, ...] = (), kwargs: Any = None
    ) -> Any:
        result = func(*args, **(kwargs or {}))
        given = _memory_of((args, kwargs))
        for address, storage in _memory_of(result).items():
            if address not in given:
                self.pool.memory.append(storage)
                _report_allocation[0]((0, storage.nbytes(), address, 0))
        return result


def _memory_of(values: object) -> dict[int, UntypedStorage]:
    tensors = filter(memory.is_real, tree_leaves(values))
    real = (each.untyped_storage() for each in tensors if memory.is_on_card(each))
    return {each.data_ptr(): each for each in real if each.nbytes()}


@contextlib.contextmanager
def use_mem_pool(pool: MemPool, device: object = None) -> Iterator[None]:
    with _Allocations(pool):
        yield
