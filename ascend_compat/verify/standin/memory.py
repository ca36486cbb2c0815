"""Which memory is the card's. All of it is really the CPU's, so the card's memory carries a mark."""

from __future__ import annotations

import threading
import weakref

import torch
from torch import Tensor, UntypedStorage

#: Where the memory of a process lies on 64-bit Linux. No count or index is this large.
ADDRESSES = range(1 << 46, 1 << 48)


class _Request(threading.local):
    to_card: bool | None = None
    """Where the running torch call was told to put its result. None if it follows its inputs."""


request = _Request()
_addresses: dict[int, tuple[weakref.ref[UntypedStorage], int]] = {}


def is_real(value: object) -> bool:
    """Return whether this is a tensor with memory, unlike those that torch's compiler works with."""
    if not isinstance(value, Tensor) or type(value).__torch_dispatch__ is not Tensor.__torch_dispatch__:
        return False
    return bool(torch._C._has_storage(value) and _storage(value).device.type == "cpu")


def _storage(tensor: Tensor) -> UntypedStorage:
    with torch._C.DisableTorchFunction():
        return tensor.untyped_storage()


def marks(tensor: Tensor) -> dict[str, object]:
    """Return what has been noted of a tensor's memory. All views of that memory share it."""
    return vars(_storage(tensor)) if torch._C._has_storage(tensor) else {}


def is_on_card(tensor: Tensor) -> bool:
    return "on_card" in marks(tensor)


def put_on_card(tensor: Tensor) -> None:
    marks(tensor)["on_card"] = True


def note_address(tensor: Tensor, address: int) -> None:
    """Remember that the program has asked for this tensor's address."""
    size = tensor.element_size() * (
        1 + sum((n - 1) * step for n, step in zip(tensor.shape, tensor.stride(), strict=True))
    )
    _addresses.pop(address, None)
    _addresses[address] = weakref.ref(_storage(tensor)), size


def locate(address: int) -> str:
    """Describe an address in words that are the same in every run."""
    for start, (storage, size) in reversed(list(_addresses.items())):
        if storage() is None:
            del _addresses[start]
        elif start <= address < start + size:
            return f"the address of byte {address - start} of {size}"
    return "an address"
