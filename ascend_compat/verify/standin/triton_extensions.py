"""What triton-ascend adds to Triton's language."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy
import triton.language as tl
from triton.runtime.interpreter import TensorHandle


def _number(value: Any) -> int:
    return int(value.handle.data.item() if isinstance(value, tl.tensor) else getattr(value, "value", value))


def _block(data: Any, dtype: Any) -> Any:
    return tl.tensor(TensorHandle(data, dtype), tl.block_type(dtype, list(data.shape)))


def _region(offsets: Sequence[Any], sizes: Sequence[Any], strides: Sequence[Any]) -> tuple[slice, ...]:
    axes = zip(*(map(_number, each) for each in (offsets, sizes, strides)), strict=True)
    return tuple(slice(start, start + size * stride, stride) for start, size, stride in axes)


def get_element(block: Any, position: Sequence[Any]) -> Any:
    element = block.handle.data[tuple(map(_number, position))]
    return tl.tensor(TensorHandle(numpy.array([element]), block.dtype), block.dtype)


def extract_slice(ful: Any, offsets: Sequence[Any], sizes: Sequence[Any], strides: Sequence[Any]) -> Any:
    """A slice may run past the block's end, where the kernel masks its store. That part is zeros."""
    data = ful.handle.data[_region(offsets, sizes, strides)]
    missing = [(0, _number(size) - held) for size, held in zip(sizes, data.shape, strict=True)]
    return _block(numpy.pad(data, missing), ful.dtype)


def insert_slice(
    ful: Any, sub: Any, offsets: Sequence[Any], sizes: Sequence[Any], strides: Sequence[Any]
) -> Any:
    data = ful.handle.data.copy()
    data[_region(offsets, sizes, strides)] = sub.to(ful.dtype).handle.data
    return _block(data, ful.dtype)


def sort(ptr: Any, dim: Any = -1, descending: Any = False) -> Any:
    data = numpy.sort(ptr.handle.data, _number(dim))
    return _block(numpy.flip(data, _number(dim)).copy() if _number(descending) else data, ptr.dtype)


EXTENSION = {function.__name__: function for function in (get_element, extract_slice, insert_slice, sort)}
LIBDEVICE = {
    "isnan": lambda block: block != block,
    "nearbyint": lambda block: _block(numpy.rint(block.handle.data), block.dtype),
}
