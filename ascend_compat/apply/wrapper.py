"""Wrappers, and attributes that are restored when a call ends."""

from __future__ import annotations

import functools
import inspect
import sys
import threading
from typing import Any

from ascend_compat.apply.functions import CALL, Body, replace
from ascend_compat.apply.journal import ABSENT
from ascend_compat.apply.step import Step, module_named
from ascend_compat.declare.actions import Wrap
from ascend_compat.declare.target import Target


class WrapIfPresent(Wrap):
    """For the launch's own wrappers, whose targets only some releases of vLLM have."""


def wrap_if_present(step: Step, action: WrapIfPresent) -> None:
    found: Any = module_named(action.module)
    for name in Target.parse(action.target).parts:
        found = getattr(found, name, None)
    if found is not None:
        wrap(step, action)


def wrap(step: Step, action: Wrap) -> None:
    replace(step, *step.owner(), functools.partial(_write, step, action))


def _write(step: Step, action: Wrap, body: Body) -> None:
    add = body.lines.append
    if action.only_if:
        add(f"if not {body.name(action.only_if)}(*args, **kwargs): return {body.awaiting}{CALL}")
    call = f"{body.name(action.around)}(_original, *args, **kwargs)" if action.around else CALL
    lines = [f"{body.name(action.before)}(*args, **kwargs)"] if action.before else []
    lines.append(f"result = {body.awaiting}{call}")

    held = {**dict.fromkeys(action.preserving, ABSENT), **action.swapping}
    if held and inspect.isgeneratorfunction(inspect.unwrap(body.original)):
        raise step.mismatch("it is a generator, whose body would run after the attributes were restored")
    for index, (path, value) in enumerate(held.items()):
        owner, name = _attribute(step, body, path)
        lines = [
            f"held{index} = {body.name(_Hold)}({owner}, {name!r})",
            "try:",
            *([] if value is ABSENT else [f"    held{index}.swap({body.name(value)})"]),
            *(f"    {line}" for line in lines),
            "finally:",
            f"    held{index}.release()",
        ]
    body.lines += lines
    add(f"return {body.name(action.after)}(result, *args, **kwargs)" if action.after else "return result")


def _attribute(step: Step, body: Body, path: str) -> tuple[str, str]:
    """An expression for the object that holds an attribute, and the attribute's name."""
    if (target := Target.parse(path)).path:
        *outer, name = target.parts
        return ".".join([f"{body.name(module_named)}({target.module!r})", *outer]), name
    argument, *outer, name = path.split(".")
    if argument not in body.parameters:
        raise step.mismatch(f"it takes no {argument}")
    start = f"kwargs.get({argument!r}, {body.name(body.parameters[argument].default)})"
    if argument in body.positional:
        at = body.positional.index(argument)
        start = f"(args[{at}] if len(args) > {at} else {start})"
    return ".".join([start, *outer]), name


class _Hold:
    """One call's claim on an attribute.

    Calls can overlap in threads or coroutines and end in any order. One that ends under a later claim hands
    that claim what it saved, so the last to end restores what the first found.
    """

    _lock = threading.RLock()
    _open: dict[tuple[int, str], list[_Hold]] = {}  # noqa: RUF012

    def __init__(self, owner: Any, name: str) -> None:
        self.owner, self.name = owner, name
        torch = sys.modules.get("torch")
        # A lock would break the graph, and a trace runs in one thread.
        self.traced = torch is not None and torch.compiler.is_dynamo_compiling()
        if self.traced:
            self.saved = getattr(owner, name)
            return
        with self._lock:
            self.saved = (
                vars(owner).get(name, ABSENT) if isinstance(owner, type) else getattr(owner, name, ABSENT)
            )
            self._open.setdefault((id(owner), name), []).append(self)

    def swap(self, value: Any) -> None:
        setattr(self.owner, self.name, value)

    def release(self) -> None:
        if self.traced:
            self.swap(self.saved)
            return
        with self._lock:
            claims = self._open[id(self.owner), self.name]
            later = claims[claims.index(self) + 1 :]
            claims.remove(self)
            if not claims:
                del self._open[id(self.owner), self.name]
            if later:
                later[0].saved = self.saved
            elif self.saved is not ABSENT:
                self.swap(self.saved)
            elif self.name in vars(self.owner):
                delattr(self.owner, self.name)
