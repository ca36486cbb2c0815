"""Code of vLLM's that the plugin runs has started to call something that only a GPU has."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator

from ascend_compat.check.compare.upgrade import Upgrade, short
from ascend_compat.check.conventions import ASKS_FOR_THE_DEVICE, DEVICE_FORWARDS, ONLY_ON_A_GPU
from ascend_compat.check.finding import Finding
from ascend_compat.check.infer.definitions import Class, Function
from ascend_compat.check.infer.scopes import Module
from ascend_compat.check.infer.values import External
from ascend_compat.check.rules.calls import callee_of, patched_by
from ascend_compat.check.syntax import nodes
from ascend_compat.check.syntax.nodes import children, descend, spelling
from ascend_compat.check.usage.usage import Usage
from ascend_compat.check.usage.uses import Call, Place

_WORDS = ("cuda", "accelerator", "ops")
_OTHER_DEVICES = DEVICE_FORWARDS - {"forward_native"}


def find(upgrade: Upgrade) -> Iterator[Finding]:
    if not upgrade.old:
        return
    for function, place in _run_by_the_plugin(upgrade.new):
        calls, earlier = _gpu_calls(function), upgrade.old.program.find(function.target)
        if not (calls and isinstance(earlier, Function)):
            continue
        for name in sorted(calls - _gpu_calls(earlier, guarded_too=True)):
            if not _is_provided(upgrade.new, name):
                message = f"`{short(function)}` now calls `{name}`, which an NPU lacks."
                holder, _, member = name.rpartition(".")
                more = {"fatal": False, "lacking": f"{holder}:{member}"}
                yield upgrade.finding("behaviour", place, function.target, member, message, **more)


def _run_by_the_plugin(usage: Usage) -> Iterator[tuple[Function, Place]]:
    """Yield each function that the plugin calls or inherits and that may use a GPU, with the first place."""
    seen: set[Function] = set()
    for use in usage.uses(Call).values():
        called = callee_of(use)
        for function in _entered(called.definition) if called else ():
            if function not in seen and not patched_by(usage, use, function):
                seen.add(function)
                yield function, use.place
    for cls in usage.concrete:
        for method in (each for base in cls.upstream for each in base.methods() if each not in seen):
            is_inherited = cls.resolve_method(method.name) is method and method.name not in _OTHER_DEVICES
            if is_inherited and _gpu_calls(method):
                running = usage.liveness.running(cls)
                if method in running and usage.liveness.is_entered(method, running):
                    seen.add(method)
                    yield method, usage.place_of(cls)


def _entered(callee: Function | Class) -> Iterator[Function]:
    """Yield a function. For a dataclass, yield its `__post_init__` and the methods that this calls."""
    if isinstance(callee, Function):
        yield callee
    elif (start := callee.resolve_method("__post_init__")) and not start.module.in_plugin:
        own = (spelling(call) for call in start.calls if nodes.is_name(call.receiver, start.receiver))
        methods = (start, *filter(None, map(callee.resolve_method, own)))
        yield from (method for method in methods if not method.module.in_plugin)


def _gpu_calls(function: Function, guarded_too: bool = False) -> set[str]:
    """Return the dotted names. Any condition may be one that keeps other devices from the call."""
    if not any(map(function.has_word, _WORDS)):
        return set()
    found = function.all_nodes if guarded_too else _unconditional(function.body)
    names = (_dotted(node, function) for node in found if type(node) is nodes.Call)
    return {name for name in names if re.match(ONLY_ON_A_GPU, name)}


def _unconditional(block: Iterable[nodes.Node]) -> Iterator[nodes.Node]:
    for node in block:
        if type(node) is nodes.If and _asks_for_the_device(node.test) and _may_leave(node):
            return
        if not isinstance(node, (nodes.If, nodes.IfExp, nodes.BoolOp, nodes.Try, nodes.Def)):
            yield node
            yield from _unconditional(children(node))


def _may_leave(branch: nodes.If) -> bool:
    return any(isinstance(node, (nodes.Return, nodes.Leave)) for node in descend([branch]))


def _asks_for_the_device(test: nodes.Expr) -> bool:
    named = (node for node in descend([test]) if isinstance(node, (nodes.Name, nodes.Attribute)))
    return any(re.search(ASKS_FOR_THE_DEVICE, spelling(node)) for node in named)


def _dotted(call: nodes.Call, function: Function) -> str:
    holder = call.receiver and function.module.program.value(call.receiver, function.module)
    return f"{holder.name}.{spelling(call)}" if isinstance(holder, (External, Module)) else ""


def _is_provided(usage: Usage, name: str) -> bool:
    """Return whether the plugin puts something of its own under that name."""
    *_, holder, member = name.split(".")
    return (
        bool(usage.program.plugin_search.matching(member, rf"{holder}\.", r" = ")) or member in usage.patches
    )
