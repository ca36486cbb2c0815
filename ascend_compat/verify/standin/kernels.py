"""Sees each kernel that torch runs: decides whether it runs on the card, and adds it to the trace."""

from __future__ import annotations

import functools
import zlib
from collections import Counter
from collections.abc import Iterator
from typing import Any, NamedTuple

import torch
from torch import Tensor
from torch.utils._python_dispatch import TorchDispatchMode

from . import memory, trace
from .arguments import forget_values
from .placement import NpuOnCpu
from .surface import OPERATORS

#: Operators of other namespaces are vLLM's and the plugin's Python, which launches the kernels.
_KERNELS = {"aten", "prims", "c10d", "_c10d_functional", *OPERATORS}
_ALLOCATIONS = {"empty", "empty_like", "empty_strided", "empty_permuted", "new_empty", "new_empty_strided"}
_QUESTIONS = {
    "size",
    "sym_size",
    "stride",
    "sym_stride",
    "numel",
    "sym_numel",
    "is_contiguous",
    "is_same_size",
}
_QUESTIONS |= {"result_type", "_has_compatible_shallow_copy_type", "is_pinned", "is_floating_point"}
_TRACERS = (torch._C._TorchDispatchModeKey.FAKE, torch._C._TorchDispatchModeKey.PROXY)
_META = torch.device("meta")
_PATTERNED = (torch.float32, torch.float16, torch.bfloat16)
_CPU = torch._C.DispatchKeySet(torch._C.DispatchKey.CPU)
_draws: Counter[str] = Counter()


class KernelMode(TorchDispatchMode):  # type: ignore[misc]
    """Calls `kernel` for each kernel, also for those inside an operator that is written in Python."""

    supports_higher_order_operators = True

    @classmethod
    def ignore_compile_internals(cls) -> bool:
        return True  # or Dynamo would drop the compiled code and run the model's Python

    def __torch_dispatch__(
        self, func: Any, types: object, args: tuple[Any, ...] = (), kwargs: Any = None
    ) -> Any:
        kwargs = kwargs or {}
        if types or any(map(torch._C._get_dispatch_mode, _TRACERS)):
            return func(*args, **kwargs)  # a compiler is tracing
        if isinstance(func, torch._ops.HigherOrderOperator):  # the compiler's wrapper of a mutating operator
            with self:
                return func.py_kernels[torch._C.DispatchKey.CompositeExplicitAutograd](*args, **kwargs)
        if func.namespace not in _KERNELS:
            with self, NpuOnCpu():
                return func.redispatch(_CPU, *args, **kwargs)
        with torch._C.DisableTorchFunction():
            return self.kernel(func, args, kwargs)

    def kernel(self, func: Any, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
        raise NotImplementedError


class _Traits(NamedTuple):
    allocates: bool
    """It returns memory that nothing has written."""
    writes: bool
    may_be_view: bool
    """It launches nothing if its result shares the memory of its argument."""
    launches: bool
    draws: bool
    """It draws random numbers."""


@functools.cache
def traits(func: Any) -> _Traits:
    schema, name = func._schema, func.overloadpacket.__name__
    allocates = func.namespace == "aten" and name in _ALLOCATIONS
    launches = not (allocates or name in _QUESTIONS or torch.Tag.inplace_view in func.tags)
    writes = schema.is_mutable or func.namespace in ("c10d", *OPERATORS)
    may_be_view = not writes and any(each.alias_info for each in schema.returns)
    return _Traits(allocates, writes, may_be_view, launches, torch.Tag.nondeterministic_seeded in func.tags)


def tensors_in(value: object) -> Iterator[Tensor]:
    if isinstance(value, Tensor):
        yield value
    elif isinstance(value, (list, tuple)):
        for each in value:
            if isinstance(each, (Tensor, list, tuple)):
                yield from tensors_in(each)


class Card(KernelMode):
    def kernel(self, func: Any, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
        kind, to_card = traits(func), memory.request.to_card
        given = list(tensors_in((args, tuple(kwargs.values()))))
        on_card = to_card or func.namespace in OPERATORS or any(map(memory.is_on_card, given))
        if not on_card and not kind.allocates:
            return func(*args, **kwargs)
        if kind.launches and not kind.may_be_view:
            _record(func, args, kwargs)
        if func is torch.ops.aten.copy_.default and len(given) == 2 and torch._C._is_alias_of(*given):
            args = (args[0], args[1].clone(), *args[2:])  # a card copies within a buffer where a CPU refuses
        memory.request.to_card = None  # it is about this call alone
        try:
            result = _draw(func, args, kwargs) if kind.draws else func(*args, **kwargs)
        finally:
            memory.request.to_card = to_card
        old = {id(memory.marks(each)) for each in given}
        made = [
            each for each in tensors_in(result) if id(memory.marks(each)) not in old and memory.is_real(each)
        ]
        if made and kind.may_be_view:
            _record(func, args, kwargs)
        for tensor in made:
            if on_card and to_card is not False:
                memory.put_on_card(tensor)
            if kind.allocates:  # with a fixed pattern, so that two runs are alike. Zero is a valid index
                tensor.detach().fill_(0.5 if tensor.dtype in _PATTERNED else 0)
        if func.overloadpacket.__name__ == "npu_format_cast":
            memory.marks(result)["format"] = args[1] if len(args) > 1 else kwargs["acl_format"]
        if func._schema.is_mutable:
            for tensor in tensors_in(result if func.namespace == "aten" else given):
                forget_values(tensor)
        return result


def _draw(func: Any, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
    """Run a random kernel, with the default generator seeded by the kernel's name, shape and count.

    A draw that only one pair makes, such as a layer's initial weights, then changes no later draw.
    """
    name = f"{func} {getattr(args[0], 'shape', args[0])}"
    _draws[name] += 1
    with torch.random.fork_rng(devices=[]):
        torch.default_generator.manual_seed(zlib.crc32(f"{name} {_draws[name]}".encode()))
        return func(*args, **kwargs)


def _record(func: Any, args: tuple[Any, ...], kwargs: dict[str, Any]) -> None:
    if kwargs.get("device") == _META:  # the result has a shape, and no memory to write to
        return
    if (to_card := memory.request.to_card) is not None:
        kwargs = {**kwargs, "device": "npu" if to_card else "cpu"}
    trace.record_operator(func, args, kwargs)
