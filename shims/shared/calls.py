"""Adapters for calls, where `Adapt` is not enough. `ascend-compat new` writes shims with them.

A function that computes a value asks for the arguments that it needs by their names. One that has a parameter
`caller` gets the `self` of the method that made the call.
"""

import functools
import inspect
import sys
import threading
from collections.abc import Callable, Iterable, Mapping, Sequence
from types import FrameType
from typing import Any

from ascend_compat import UnsupportedError, Wrap

Function = Callable[..., Any]
_signature = functools.cache(inspect.signature)


class _Around:
    """A wrapper that tells `check` which parameters or attributes it deals with."""

    def __init__(self, function: Function, names: Iterable[str]) -> None:
        self._function, self.names = function, frozenset(names)

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        return self._function(*args, **kwargs)


def anything(value: object) -> bool:
    """For `drop`, where no value of the argument changes what the function must do."""
    return True


def negated(value: object) -> bool:
    """For `convert`, where a flag's new name is the opposite of its old one."""
    return not value


def by_name(target: str, order: Sequence[str], *, caller: str, once_imported: str | None = None) -> Wrap:
    """Pass the positional arguments as keywords, but only in calls from the package `caller`."""

    def around(function: Function, /, *args: Any, **kwargs: Any) -> Any:
        if _package(_calling_frame()) != caller:
            return function(*args, **kwargs)
        kept = 1 if next(iter(_signature(function).parameters), None) in ("self", "cls") else 0
        if len(args) - kept > len(order):
            raise TypeError(f"too many arguments for {target}")
        return function(*args[:kept], **dict(zip(order, args[kept:], strict=False)), **kwargs)

    return Wrap(target, around=_Around(around, order), once_imported=once_imported)


def filled(target: str, values: Mapping[str, Function], *, once_imported: str | None = None) -> Wrap:
    """Compute each of these arguments if the call lacks it."""

    def around(function: Function, /, *args: Any, **kwargs: Any) -> Any:
        call = _signature(function).bind_partial(*args, **kwargs)
        lacking = [name for name in values if name not in call.arguments]
        return function(*args, **kwargs, **{name: _computed(values[name], call) for name in lacking})

    return Wrap(target, around=_Around(around, values), once_imported=once_imported)


def passed_on(name: str, *, by: str, to: str, off: Any = ..., once_imported: str | None = None) -> list[Wrap]:
    """Carry a keyword argument past the plugin's function `by`, to the function of vLLM's that it calls.

    If `by` does not make that call, any value but `off` is refused.
    """
    thread = threading.local()

    def set_aside(function: Function, /, *args: Any, **kwargs: Any) -> Any:
        outer = getattr(thread, "waiting", {})
        waiting = thread.waiting = {name: kwargs.pop(name)} if name in kwargs else {}
        try:
            result = function(*args, **kwargs)
        finally:
            thread.waiting = outer
        if waiting and waiting[name] is not off:
            raise UnsupportedError(f"{by} cannot take the argument {name}. It needs a shim written by hand.")
        return result

    def pick_up(function: Function, /, *args: Any, **kwargs: Any) -> Any:
        if waiting := getattr(thread, "waiting", None):
            kwargs.setdefault(name, waiting.pop(name))
        return function(*args, **kwargs)

    return [
        Wrap(to, around=pick_up),
        Wrap(by, around=_Around(set_aside, [name]), once_imported=once_imported),
    ]


def converted(target: str, convert: Function, *, caller: str, once_imported: str | None = None) -> Wrap:
    """Convert the `result`, but only for calls from the package `caller`."""

    def around(function: Function, /, *args: Any, **kwargs: Any) -> Any:
        result = function(*args, **kwargs)
        if _package(_calling_frame()) != caller:
            return result
        return _computed(convert, _signature(function).bind(*args, **kwargs), result=result)

    return Wrap(target, around=_Around(around, ()), once_imported=once_imported)


def initialised(target: str, values: Mapping[str, Function], *, once_imported: str | None = None) -> Wrap:
    """Set these attributes on `self` once the method has run."""

    def around(function: Function, /, *args: Any, **kwargs: Any) -> Any:
        result = function(*args, **kwargs)
        call = _signature(function).bind(*args, **kwargs)
        for name, value in values.items():
            setattr(args[0], name, _computed(value, call))
        return result

    return Wrap(target, around=_Around(around, values), once_imported=once_imported)


def _computed(value: Function, call: inspect.BoundArguments, **more: Any) -> Any:
    known = {name: each.default for name, each in call.signature.parameters.items()}
    known |= {**call.arguments, **more}
    wanted = _signature(value).parameters
    if "caller" in wanted and (frame := _calling_frame()):
        known["caller"] = frame.f_locals["self"]
    return value(**{name: known[name] for name in wanted})


def _calling_frame() -> FrameType | None:
    """Return the nearest frame of vLLM's or the plugin's. Those between are shims and decorators."""
    frame: FrameType | None = sys._getframe(1)
    while frame and _package(frame) not in ("vllm", "vllm_ascend"):
        frame = frame.f_back
    return frame


def _package(frame: FrameType | None) -> str:
    return str(frame.f_globals.get("__name__", "")).partition(".")[0] if frame else ""
