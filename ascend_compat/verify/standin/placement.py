"""Where a torch call puts its result, and where the program is told that a tensor is.

This layer sees calls as the program writes them, with the device `npu`. `kernels` sees them one level down.
"""

from __future__ import annotations

import sys
from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor
from torch.overrides import TorchFunctionMode

from . import memory, trace

_TO, _DEVICE = torch._C.TensorBase.to, torch._C.TensorBase.device.__get__
#: These work on the real memory, so they must see the CPU that it is on.
_SEES_THE_CPU = ("torch.", "torch_npu.", "triton.")
_card = torch.device("cpu")


def is_npu(device: object) -> bool:
    if isinstance(device, torch.device):
        return bool(device.type == "npu")
    return isinstance(device, str) and device.partition(":")[0] == "npu"


def choose_card(index: int) -> None:
    global _card
    _card = torch.device("npu", index)


def current_device() -> int:
    return int(_card.index)


def _same_elements(target: Any, source: Any) -> bool:
    """The CPU refuses to copy a row onto itself where only the unused stride differs."""
    if not type(target) is type(source) is Tensor:
        return False
    whole = target.is_contiguous() and source.is_contiguous() and target.dtype == source.dtype
    return bool(whole and target.shape == source.shape and target.data_ptr() == source.data_ptr())


def _for_the_cpu(func: object, args: tuple[Any, ...], kwargs: dict[str, Any]) -> tuple[Any, Any, bool]:
    """Return a call's arguments with the CPU in the card's place, and whether they named the card."""
    device = kwargs.get("device")
    named = is_npu(device) or type(device) is int  # a bare index means the accelerator
    if named:
        kwargs["device"] = "cpu"
    if kwargs.get("pin_memory"):
        kwargs["pin_memory"] = False
    if func is _TO and any(map(is_npu, args)):
        return tuple("cpu" if is_npu(argument) else argument for argument in args), kwargs, True
    return args, kwargs, named


def _compiled(func: Callable[..., Any], args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
    """Dynamo traces this function, and sees only CPU tensors."""
    if func is torch.device:
        return func(*args, **kwargs)
    if func is Tensor.unflatten:  # under a mode, Dynamo cannot follow the method's `super()`
        return torch.unflatten(*args, **kwargs)
    args, kwargs, _ = _for_the_cpu(func, args, kwargs)
    return func(*args, **kwargs)


class NpuOnCpu(TorchFunctionMode):  # type: ignore[misc]
    """Rewrites the device and pinning arguments of every torch call."""

    def __torch_function__(
        self, func: Callable[..., Any], types: object, args: tuple[Any, ...] = (), kwargs: Any = None
    ) -> Any:
        kwargs = kwargs or {}
        if torch.compiler.is_compiling():
            return _compiled(func, args, kwargs)
        if func == _DEVICE:
            sees_the_cpu = _caller().f_globals.get("__name__", "").startswith(_SEES_THE_CPU)
            return _card if memory.is_on_card(args[0]) and not sees_the_cpu else func(*args)
        if special := _SPECIAL.get(func):
            return special(func, args, kwargs)
        if kwargs.get("device") is None:
            return func(*args, **kwargs | {"pin_memory": False} if "pin_memory" in kwargs else kwargs)
        if _caller().f_code.co_filename.startswith("<eval_with_key>"):
            kwargs["device"] = _card  # a compiled graph names the CPU that the compiler saw
        return placed(func, args, kwargs)


def _caller() -> Any:
    """Return the frame that made the running torch call, past those that only hand it on."""
    frame: Any = sys._getframe(2)
    while frame.f_code.co_name == "add_device" or frame.f_globals.get("__name__") == "torch._ops":
        frame = frame.f_back
    return frame


def placed(func: Callable[..., Any], args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
    """Make a call that names a device."""
    args, kwargs, to_card = _for_the_cpu(func, args, kwargs)
    if memory.request.to_card is not None:  # a mode above this one has rewritten the call already
        return func(*args, **kwargs)
    memory.request.to_card = to_card
    try:
        result = func(*args, **kwargs)
        if memory.is_real(result) and memory.is_on_card(result) != to_card:  # to the CPU, nothing had to move
            result = _TO(result, "cpu", non_blocking=kwargs.get("non_blocking", False), copy=True)
        return result
    finally:
        memory.request.to_card = None


def _device_of(tensor: Tensor) -> Any:
    return _card if memory.is_on_card(tensor) else tensor.device


def _to(func: Any, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
    if len(args) > 1 and isinstance(args[1], Tensor):
        args = args[0], _device_of(args[1]), args[1].dtype, *args[2:]
    if kwargs.get("device") is None and not any(isinstance(each, (str, torch.device)) for each in args):
        return func(*args, **kwargs)
    return placed(func, args, kwargs)


def _cpu(func: Any, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
    return placed(_TO, (args[0], "cpu"), {})


def _type_as(func: Any, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
    return _to(_TO, (*args, *kwargs.values()), {})


def _new_tensor(func: Any, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
    return placed(func, args, {**kwargs, "device": kwargs.get("device") or _device_of(args[0])})


def _tolist(func: Any, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
    """Read a tensor of the card as torch does: through a copy, for which the host waits."""
    return func(_cpu(func, args, kwargs) if memory.is_on_card(args[0]) else args[0])


def _copy(func: Any, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
    if len(args) < 2 or not _same_elements(*args[:2]):
        return func(*args, **kwargs)
    if memory.is_on_card(args[0]):
        trace.record_operator(torch.ops.aten.copy_.default, args, kwargs)
    return args[0]


def _data_ptr(func: Any, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
    memory.note_address(args[0], address := func(*args))
    return address


def _unchanged(func: Any, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
    return func(*args, **kwargs)


_SPECIAL = {
    _TO: _to,
    Tensor.cpu: _cpu,
    Tensor.type_as: _type_as,
    Tensor.new_tensor: _new_tensor,
    Tensor.tolist: _tolist,
    Tensor.copy_: _copy,
    Tensor.data_ptr: _data_ptr,
    torch.device: _unchanged,
}
