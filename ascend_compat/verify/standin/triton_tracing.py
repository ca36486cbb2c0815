"""Lets Dynamo put an interpreted kernel into a graph as one operator, as it does a compiled kernel."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor
from triton.runtime.interpreter import InterpretedFunction

_KERNELS: dict[int, Any] = {}
_CALLS: list[tuple[int, int, tuple[str, ...], tuple[object, ...]]] = []
"""Of each traced launch: the kernel, its number of grid axes, its keywords, and its constant arguments."""
_TENSOR, _NUMBER = "<tensor>", "<number>"


# The plugin looks for this name, and does not store a graph that has it.
@torch.library.custom_op("standin::triton_kernel_wrapper", mutates_args=["tensors"])  # type: ignore[untyped-decorator]
def _launch(call: int, tensors: Sequence[Tensor], numbers: Sequence[int]) -> None:
    kernel, axes, keywords, template = _CALLS[call]
    supplies: dict[object, Any] = {_TENSOR: iter(tensors), _NUMBER: iter(numbers)}
    values = [next(supplies[each]) if each in supplies else each for each in template]
    named = len(values) - len(keywords)
    options = dict(zip(keywords, values[named:], strict=True))
    _KERNELS[kernel].run(*values[axes:named], grid=tuple(values[:axes]), warmup=False, **options)


@torch.compiler.assume_constant_result  # type: ignore[untyped-decorator]
def _remember(kernel: int, axes: int, keywords: tuple[str, ...], template: tuple[object, ...]) -> int:
    _CALLS.append((kernel, axes, keywords, template))
    return len(_CALLS) - 1


def install() -> None:
    create, run = InterpretedFunction.__init__, InterpretedFunction.run

    def numbered(kernel: Any, *args: Any, **kwargs: Any) -> None:
        create(kernel, *args, **kwargs)
        kernel.number = len(_KERNELS)
        _KERNELS[kernel.number] = kernel

    def traceable(kernel: Any, *args: Any, grid: Any, warmup: bool, **kwargs: Any) -> Any:
        if not torch.compiler.is_dynamo_compiling():
            return run(kernel, *args, grid=grid, warmup=warmup, **kwargs)
        if callable(grid):
            grid = grid({**dict(zip(kernel.arg_names, args, strict=False)), **kwargs})
        tensors, numbers, template = [], [], []
        for value in (*grid, *args, *kwargs.values()):
            if isinstance(value, Tensor):
                tensors.append(value)
                template.append(_TENSOR)
            elif isinstance(value, int) and not isinstance(value, bool):
                numbers.append(value)
                template.append(_NUMBER)
            else:
                template.append(value)
        return _launch(_remember(kernel.number, len(grid), tuple(kwargs), tuple(template)), tensors, numbers)

    InterpretedFunction.__init__, InterpretedFunction.run = numbered, traceable
