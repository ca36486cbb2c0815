"""vLLM's method has a new step, which the plugin's copy of that method never takes."""

from __future__ import annotations

from collections.abc import Iterator

from ascend_compat.check.compare.upgrade import Upgrade, short
from ascend_compat.check.finding import Finding
from ascend_compat.check.infer.definitions import Class, Function
from ascend_compat.check.rules.overrides import overridden, own_methods
from ascend_compat.check.syntax.nodes import Attribute, is_name, spelling


def find(upgrade: Upgrade) -> Iterator[Finding]:
    for cls in upgrade.new.concrete:
        if not (old := upgrade.old_class(cls)) or not cls.resolved:
            continue
        for name, code in own_methods(cls).items():
            was, now = overridden(old, name), overridden(cls, name)
            if not (was and now) or name == "__init__" or code.names(name) or not _is_copy(code, was):
                continue
            for step in _steps(cls, now):
                if _changes_an_old_feature(step, old, was) and step not in upgrade.new.liveness.running(cls):
                    yield upgrade.finding(
                        "behaviour",
                        upgrade.new.place_of(code),
                        now.target,
                        step.name,
                        f"`{short(now)}` now calls `{step.name}`, and the plugin's `{short(code)}` does not.",
                        fatal=False,
                    )


def _is_copy(code: Function, was: Function) -> bool:
    return 2 * len(code.attributes_used & was.attributes_used) > len(was.attributes_used)


def _steps(cls: Class, method: Function) -> Iterator[Function]:
    for name in dict.fromkeys(spelling(call) for call in method.calls if is_name(call.receiver, "self")):
        if step := overridden(cls, name):
            yield step


def _changes_an_old_feature(step: Function, old: Class, was: Function) -> bool:
    """Most new methods are lines that were moved out of their caller, or serve new state of a new feature."""
    state = {
        node.name for node in step.all_nodes if type(node) is Attribute and is_name(node.base, step.receiver)
    }
    moved_out = 2 * len(step.attributes_used & was.attributes_used) >= len(step.attributes_used)
    return not old.owner_of(step.name) and not moved_out and bool(state) and all(map(old.owner_of, state))
