"""Spares Triton's interpreter the work that it repeats for every operation. No result changes."""

from __future__ import annotations

import dataclasses
import functools
import operator
from types import SimpleNamespace
from typing import Any

import triton.language as tl
from triton.language.semantic import TritonSemantic
from triton.runtime import interpreter

_INTEGERS = ("int32", "int64")


def _skip_overflow_checks() -> None:
    """It computes them for every integer operation, and outside debug mode discards them."""
    builder = interpreter.interpreter_builder
    builder.options = dataclasses.replace(builder.options, sanitize_overflow=False)


def _patch_language_once() -> None:
    """It rewrites `triton.language` for every kernel and helper that is called, and undoes that after."""
    patch, patched = interpreter._patch_lang, set()

    def patch_once(function: Any) -> SimpleNamespace:
        if function not in patched:
            patched.add(function)
            patch(function)
        return SimpleNamespace(restore=lambda: None)

    interpreter._patch_lang = patch_once


def _remember_types() -> None:
    """Building a block's type and shape costs several times as much as the NumPy call on it."""
    make_type, make_tensor = tl.block_type.__init__, tl.tensor.__init__
    made: dict[object, dict[str, Any]] = {}

    def block_type(block: Any, element: Any, shape: Any) -> None:
        key = element.name, *(getattr(size, "value", size) for size in getattr(shape, "values", shape))
        if key not in made:
            make_type(block, element, shape)
            made[key] = vars(block)
        block.__dict__ = made[key].copy()

    def tensor(value: Any, handle: Any, type: Any) -> None:
        if type.name not in made:
            make_tensor(value, None, type)
            made[type.name] = vars(value)
        value.__dict__ = {**made[type.name], "handle": handle}

    numpy_type = functools.cache(interpreter._get_np_dtype)
    tl.block_type.__init__, tl.tensor.__init__ = block_type, tensor
    interpreter._get_np_dtype = lambda type: numpy_type(tl.uint64 if type.scalar.is_ptr() else type.scalar)


def _operands(left: Any, right: Any) -> tuple[Any, Any, Any] | None:
    """Both arrays and their common type, where NumPy's rules are Triton's."""
    ours, right = left.dtype.name, getattr(right, "value", right)
    if type(right) is int:
        return (left.handle.data, right, left.dtype) if ours in _INTEGERS and abs(right) < 1 << 31 else None
    if type(right) is not tl.tensor:
        return None
    theirs = right.dtype.name
    if ours == theirs == "fp32" or (ours in _INTEGERS and theirs in _INTEGERS):
        return left.handle.data, right.handle.data, right.dtype if theirs == "int64" else left.dtype
    return None


def _compute_directly(name: str, operation: Any, compares: bool = False) -> None:
    """Plain arithmetic goes straight to NumPy, and everything else the long way round."""
    general, semantic = getattr(tl.tensor, name), TritonSemantic(interpreter.interpreter_builder)

    def method(left: Any, right: Any, _semantic: object = None) -> Any:
        is_tensor = type(right) is tl.tensor
        if name == "__and__":
            if not (is_tensor and left.dtype.name == right.dtype.name == "int1"):
                return general(left, right, _semantic=semantic)
            data, dtype = left.handle.data & right.handle.data, tl.int1
        elif name == "__add__" and is_tensor and left.dtype.is_ptr() and right.dtype.name in _INTEGERS:
            size = max(1, left.dtype.element_ty.primitive_bitwidth // 8)
            data, dtype = left.handle.data + size * right.handle.data.astype("uint64"), left.dtype
        elif operands := _operands(left, right):
            data, dtype = operation(operands[0], operands[1]), tl.int1 if compares else operands[2]
        else:
            return general(left, right, _semantic=semantic)
        handle = interpreter.TensorHandle(data, dtype)
        if not (left.type.is_block() or (is_tensor and right.type.is_block())):
            return tl.tensor(handle, dtype)
        return tl.tensor(handle, tl.block_type(dtype, list(data.shape)))

    setattr(tl.tensor, name, method)


def _pass_equal_shapes() -> None:
    broadcast = TritonSemantic.broadcast_impl_value

    def unless_equal(semantic: Any, left: Any, right: Any) -> Any:
        equal = (
            left.type.is_block() == right.type.is_block()
            and left.handle.data.shape == right.handle.data.shape
        )
        return (left, right) if equal else broadcast(semantic, left, right)

    TritonSemantic.broadcast_impl_value = unless_equal


def install() -> None:
    _skip_overflow_checks()
    _patch_language_once()
    _remember_types()
    _pass_equal_shapes()
    for name in ("add", "sub", "mul", "and"):
        _compute_directly(f"__{name}__", getattr(operator, f"__{name}__"))
    _compute_directly("__rmul__", operator.mul)
    _compute_directly("__radd__", operator.add)
    for name in ("lt", "le", "gt", "ge"):
        _compute_directly(f"__{name}__", getattr(operator, name), compares=True)
