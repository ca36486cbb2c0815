"""vLLM no longer calls a method that the plugin overrides, so the plugin's code is silently left out."""

from __future__ import annotations

from collections.abc import Iterator

from ascend_compat.check.compare.receivers import for_method
from ascend_compat.check.compare.upgrade import Upgrade, short
from ascend_compat.check.finding import Finding
from ascend_compat.check.infer.definitions import Class, Function
from ascend_compat.check.rules.overrides import overridden, own_methods
from ascend_compat.check.syntax import nodes
from ascend_compat.check.syntax.nodes import is_name
from ascend_compat.check.usage.usage import Usage
from ascend_compat.declare.target import Target
from ascend_compat.sources.homes import closest


def find(upgrade: Upgrade) -> Iterator[Finding]:
    for cls in upgrade.new.concrete:
        old = upgrade.old_class(cls)
        if not upgrade.old or not old or not cls.resolved:
            continue
        for name, code in own_methods(cls).items():
            was = overridden(old, name)
            if not was or name.startswith("__") or any(base.defines(name) for base in cls.upstream):
                continue
            if (
                plugin_calls(upgrade.new, cls, name)
                or not _vllm_calls(upgrade.old, old, was, code)
                or _vllm_calls(upgrade.new, cls, was, code)
            ):
                continue
            added = [m.name for base in cls.upstream for m in base.methods() if not overridden(old, m.name)]
            if not any(
                each in own_methods(cls) for each in added
            ):  # else it serves old and new under two names
                guess = closest(name, added)
                if not guess and not _moved_to_another_class(upgrade.old, upgrade.new, name):
                    continue  # the step itself is gone, and with it the need for the override
                yield upgrade.finding(
                    "behaviour",
                    upgrade.new.place_of(code),
                    was.target.rpartition(".")[0],
                    name,
                    f"`{short(was)}` is gone and vLLM no longer calls it, so `{short(code)}` never runs.",
                    now=guess and f"{Target.parse(cls.nearest_upstream.target).dotted}.{guess}",
                    old_signature=str(was.method_signature),
                    replacement=code.target,
                )


def _moved_to_another_class(old: Usage, new: Usage, name: str) -> bool:
    before, after = (set(usage.program.search.matching(name, "def ")) for usage in (old, new))
    return bool(after - before)


def plugin_calls(usage: Usage, cls: Class, name: str) -> bool:
    for unit in usage.mentions.get(name, ()):
        scope = unit.scope
        if scope.name != name:
            owner = scope.owner if isinstance(scope, Function) else None
            if owner is None or owner in cls.mro or cls in owner.mro or _on_other(scope, name):
                return True
    return False


def _on_other(scope: object, name: str) -> bool:
    """Whether a function uses the name on something other than its own `self`."""
    if not isinstance(scope, Function):
        return True
    uses = (node for node in scope.all_nodes if type(node) is nodes.Attribute and node.name == name)
    return any(not is_name(node.base, scope.receiver) for node in uses)


def _vllm_calls(usage: Usage, cls: Class, original: Function, code: Function) -> bool:
    search, name = usage.program.search, original.name
    if original.is_property:
        return any(search.matching(name, r"\."))
    # A call on a value of unknown type is likelier meant for a class of vLLM's that has the method.
    meant_for_another = not overridden(cls, name) and bool(search.matching(name, "def "))
    return for_method(usage, cls, original, code, name).is_called(usage, surely=meant_for_another)
