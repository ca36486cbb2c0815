"""The trace: every call that this process sends to its card, in order."""

from __future__ import annotations

import functools
import os
import re
import sys
import threading
from collections.abc import Collection, Mapping
from types import CodeType, FrameType
from typing import Any

import torch

from .arguments import describe, group_named
from .opaque import DECLARED
from .surface import OPERATORS

_PROGRAM = re.compile(r"vllm\.|vllm_ascend\.|ascend_compat\.shims\.")
_GROUP = re.compile(r"hcom|group(_ep|_tp|_name)?")
#: These write their first argument or take its shape, and do not read its values.
_IGNORES_SELF = re.compile(
    r"aten::(copy_|fill_|zero_|\w+_like|new_\w+|normal_|uniform_|exponential_|random_)"
)


class _Context(threading.local):
    stream: Any = None
    """The current stream, or None for the default one."""
    graph: str | None = None
    """`captured` or `replayed`, inside a graph."""


context = _Context()
modules: set[str] = set()
"""The modules of the stand-in that have served a recorded call."""
_recording = False
_calls: dict[threading.Thread, list[dict[str, object]]] = {}
_stacks: list[list[str]] = []
_stack_numbers: dict[tuple[tuple[str, CodeType, int], ...], int] = {}
_is_program = functools.cache(_PROGRAM.match)


def start() -> None:
    """Record from now on, in this process and in its forks."""
    global _recording
    _recording = True


def take() -> dict[str, object]:
    """Return the calls since the last `take`, by thread, and the call stacks that they refer to."""
    threads = {thread: _calls.pop(thread) for thread in list(_calls)}
    own = threads.pop(threading.current_thread(), [])
    return {"threads": [own, *threads.values()], "stacks": list(_stacks)}


def adopt(taken: dict[str, Any]) -> None:
    """Add what `take` returned in a second engine's process, as more threads of this one."""
    for calls in taken["threads"]:
        _calls[threading.Thread()] = [{**call, "stack": len(_stacks) + call["stack"]} for call in calls]
    _stacks.extend(taken["stacks"])


def count() -> int:
    return sum(map(len, list(_calls.values())))


os.register_at_fork(after_in_child=_calls.clear)


def caller() -> str:
    """Return the innermost running function of vLLM, the plugin or a shim."""
    return next((f"{module}:{code.co_name}" for module, code, _ in _lines()), "")


def record(name: str, /, **arguments: object) -> None:
    """Add a call that reaches the card and is no operator of torch, such as one into a transfer library."""
    if not torch.compiler.is_compiling() and _recording:
        modules.add(sys._getframe(1).f_globals["__name__"])
        _add(name, arguments, ())


def record_compilation(name: str) -> None:
    """Add the use of a graph compiler, which decides on a card how the calls are fused."""
    if _recording:
        _add(name, {}, ())


def record_operator(operator: Any, args: tuple[object, ...], kwargs: Mapping[str, object]) -> None:
    """Add a call of an operator of torch, before it runs."""
    if _recording:
        name, parameters, unread = _signature(operator)
        _add(name, {**dict(zip(parameters, args, strict=False)), **kwargs}, unread)


@functools.cache
def _signature(operator: Any) -> tuple[str, list[str], set[str]]:
    schema = operator._schema
    namespace, _, name = schema.name.partition("::")
    for table in (OPERATORS, DECLARED):
        if declared := table.get(namespace, {}).get(name):
            modules.add(declared.compute.__module__)
    unread = {each.name for each in schema.arguments if each.is_out or each.name in ("out", "workspace")}
    if _IGNORES_SELF.fullmatch(schema.name):
        unread.add("self")
    return f"{namespace}.{name}", [each.name for each in schema.arguments], unread


def _add(name: str, arguments: Mapping[str, object], unread: Collection[str]) -> None:
    with torch._C.DisableTorchFunction(), torch._C._DisableTorchDispatch():
        described = {
            key: group_named(value)
            if isinstance(value, str) and _GROUP.fullmatch(key)
            else describe(value, key not in unread)
            for key, value in arguments.items()
        }
    call = {
        "operator": name,
        "arguments": described,
        "stream": context.stream.name if context.stream and context.graph != "replayed" else None,
        "graph": context.graph,
        "stack": _stack_number(),
    }
    _calls.setdefault(threading.current_thread(), []).append(call)


def _stack_number() -> int:
    if (lines := _lines()) not in _stack_numbers:
        _stacks.append([f"{module}:{code.co_name}:{line}" for module, code, line in lines])
        _stack_numbers[lines] = len(_stacks) - 1
    return _stack_numbers[lines]


def _lines() -> tuple[tuple[str, CodeType, int], ...]:
    """Return the running lines of vLLM, the plugin and the shims, innermost first."""
    lines = []
    frame: FrameType | None = sys._getframe(2)
    while frame:
        if _is_program(module := frame.f_globals.get("__name__") or ""):
            lines.append((module, frame.f_code, frame.f_lineno))
        frame = frame.f_back
    return tuple(lines)
