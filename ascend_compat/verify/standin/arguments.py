"""Describes the arguments of a call as JSON, in a form that is the same in every run."""

from __future__ import annotations

import enum
import functools
import math
import zlib
from typing import Any

import numpy
import torch
import torch.distributed as dist
from torch import Tensor

from . import memory

_LISTED = 16  # a longer tensor of integers is given by its first values and a checksum
_WIDTH = 1 << 15
_LARGE = 1 << 22  # the summary of a tensor of this size is kept until something writes to it
_SPARSE = 1 << 17  # from this size, rows of zeros are left out of a tensor's values
_UNSIGNED = {1: torch.uint8, 2: torch.uint16, 4: torch.uint32, 8: torch.uint64}
_EXTREME = 6e4  # masks hold such values, beside which no other would count in a norm


def describe(value: Any, with_values: bool = True) -> object:
    """Describe one argument. `with_values` is False for a tensor whose content the call does not read."""
    if isinstance(value, Tensor):
        return _tensor(value, with_values)
    if isinstance(value, (list, tuple)):
        return [describe(each, with_values) for each in value]
    if isinstance(value, dict):
        return {str(key): describe(each, with_values) for key, each in value.items()}
    if isinstance(value, numpy.generic):
        return describe(value.item())
    if isinstance(value, enum.Enum):
        return describe(value.value)
    if isinstance(value, float):
        return value if math.isfinite(value) else str(value)
    if isinstance(value, int):
        return memory.locate(value) if value in memory.ADDRESSES else value
    if isinstance(value, torch.ScriptObject):
        return _of_a_collective(value)
    if isinstance(value, torch._C.Generator):
        return f"a generator in state {zlib.crc32(value.get_state().numpy()):08x}"
    if value is None or isinstance(value, str):
        return value
    return f"the function {value.__name__}" if hasattr(value, "__name__") else str(value)


def group_named(name: str) -> object:
    """Describe a process group by its ranks. Its name only counts the groups that were made before it."""
    names = dist.distributed_c10d._world.pg_names
    return next((_group(group) for group in names if names[group] == name), name)


def _group(group: Any) -> str:
    return f"the group of ranks {dist.get_process_group_ranks(group)}"


def _of_a_collective(value: Any) -> str:
    kind = value._type().name()
    if kind == "ProcessGroup":
        return _group(dist.ProcessGroup.unbox(value))
    return f"reduction {value.op()}" if kind == "ReduceOp" else str(kind)


def _tensor(tensor: Tensor, with_values: bool) -> dict[str, object]:
    marks, shape = memory.marks(tensor), list(tensor.shape)
    described: dict[str, object] = {"dtype": str(tensor.dtype).removeprefix("torch."), "shape": shape}
    if not tensor.is_contiguous():
        described["strides"] = [step * (size > 1) for size, step in zip(shape, tensor.stride(), strict=True)]
    if "format" in marks:
        described["format"] = marks["format"]
    if "on_card" not in marks:
        described["on_host"] = True
    if not with_values or tensor.is_meta:
        return described
    if tensor.numel() < _LARGE:
        return described | _values(tensor)
    kept: Any = marks.setdefault("summaries", {})
    view = tensor.storage_offset(), tensor.shape, tensor.stride(), tensor.dtype
    if view not in kept:
        kept[view] = _values(tensor)
    return described | dict(kept[view])


def forget_values(tensor: Tensor) -> None:
    """Drop what is known of the values of a tensor that is about to change."""
    memory.marks(tensor).pop("summaries", None)


def _values(tensor: Tensor) -> dict[str, object]:
    if tensor.is_complex():
        tensor = torch.view_as_real(tensor.resolve_conj())
    if tensor.numel() >= _SPARSE and tensor.dim() > 1:
        # A KV cache has many blocks, and nearly all are zeros. Finding the others is faster than reading all.
        bits = tensor.detach().view(_UNSIGNED[tensor.element_size()]).numpy()
        used = bits.max(axis=tuple(range(1, bits.ndim))).nonzero()[0]
        if len(used) < len(bits):
            rows = torch.from_numpy(bits[used]).view(tensor.dtype)
            return _of_all_elements(rows) | {"rows": zlib.crc32(used.tobytes())}
    return _of_all_elements(tensor)


def _of_all_elements(tensor: Tensor) -> dict[str, object]:
    if tensor.is_floating_point() and tensor.element_size() > 1:
        return _summary(tensor.detach().float().reshape(-1).numpy())
    if tensor.is_floating_point():
        tensor = tensor.view(torch.uint8)
    return _exactly(tensor.detach().contiguous().view(-1).numpy())


def _exactly(values: Any) -> dict[str, object]:
    if len(values) <= _LISTED:
        return {"values": describe(values.tolist())}
    content = values
    if values.itemsize == 8 and values.max() >= memory.ADDRESSES.start:
        content = repr(describe(values.tolist())).encode()
    return {"values": describe(values[:_LISTED].tolist()), "checksum": zlib.crc32(content)}


@functools.cache
def _directions() -> Any:
    return numpy.random.RandomState(0x5EED).standard_normal((2, _WIDTH)).astype("float32")


def _summary(values: Any) -> dict[str, object]:
    """Return the norm, and the projections on two fixed random directions.

    Two tensors' projections differ by about the norm of their difference, so a swap of two rows shows too.
    """
    described: dict[str, object] = {}
    with numpy.errstate(all="ignore"):
        square = float(values @ values)
    if not square < _EXTREME**2:
        ordinary = abs(values) < _EXTREME
        extremes = numpy.where(ordinary, 0, values)
        described["extremes"] = zlib.crc32(numpy.nan_to_num(numpy.sign(extremes), nan=2))
        values = numpy.where(ordinary, values, 0)
        square = float(values @ values)
    directions = _directions()
    rows, rest = divmod(len(values), _WIDTH)
    projections = directions[:, :rest] @ values[rows * _WIDTH :]
    if rows:
        by_row = directions @ values[: rows * _WIDTH].reshape(rows, _WIDTH).T
        projections += (by_row * directions[::-1, :rows]).sum(1)
    return described | {"summary": [math.sqrt(square), *projections.tolist()]}
