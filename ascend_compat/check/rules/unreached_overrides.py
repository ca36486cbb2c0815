"""vLLM no longer calls a method that the plugin overrides, so the plugin's code is silently left out."""

from __future__ import annotations

from collections.abc import Iterator

from ascend_compat.check.definitions import Class, Function
from ascend_compat.check.finding import Finding
from ascend_compat.check.moves import closest
from ascend_compat.check.receivers import for_method
from ascend_compat.check.rules.overrides import overridden, own_methods
from ascend_compat.check.side import Side
from ascend_compat.check.summary import descend
from ascend_compat.check.upgrade import Upgrade, short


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
                _plugin_calls(upgrade, cls, name)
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
                    now=guess and f"{cls.upstream[0].target.replace(':', '.')}.{guess}",
                    old_signature=str(was.method_signature),
                    replacement=code.target,
                )


def _moved_to_another_class(old: Side, new: Side, name: str) -> bool:
    before, after = (set(side.world.vllm.matching(name, "def ")) for side in (old, new))
    return bool(after - before)


def _plugin_calls(upgrade: Upgrade, cls: Class, name: str) -> bool:
    for unit in upgrade.new.mentions.get(name, ()):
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
    return any(
        n[0] == "attr" and n[2:3] == (name,) and n[1] != ("name", scope.receiver) for n in descend(scope.body)
    )


def _vllm_calls(side: Side, cls: Class, original: Function, code: Function) -> bool:
    vllm, name = side.world.vllm, original.name
    if original.is_property:
        return any(vllm.matching(name, r"\."))
    # A call on a value of unknown type is likelier meant for a class of vLLM's that has the method.
    meant_for_another = not overridden(cls, name) and bool(vllm.matching(name, "def "))
    return for_method(side, cls, original, code, name).is_called(side, surely=meant_for_another)
