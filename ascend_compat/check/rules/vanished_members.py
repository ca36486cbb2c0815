"""A member that no class of vLLM's has any more, so the type of the value it is read from does not matter.

The read may be the plugin's own, or in a function of vLLM's that was left behind and that the plugin calls.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache

from ascend_compat.check.compare.upgrade import Upgrade, short
from ascend_compat.check.finding import Finding
from ascend_compat.check.infer.definitions import Class, Function
from ascend_compat.check.infer.program import Program
from ascend_compat.check.rules.calls import callee_of
from ascend_compat.check.syntax import nodes
from ascend_compat.check.usage.uses import Call, Place

_SHORT = 70  # nodes, in a function short enough for all of it to run
_RARE = 4  # files that may still name it, in comments or as something else


def find(upgrade: Upgrade) -> Iterator[Finding]:
    if upgrade.old is None:
        return
    old, new = upgrade.old.program, upgrade.new.program
    own = {name for cls in upgrade.new.classes for name in cls.names} | new.assigned_attributes
    own |= {unit.scope.name for unit in upgrade.new.units}

    @cache
    def former_owner(name: str) -> Class | None:
        rare = "_" in name.strip("_") and name not in own and new.search.frequency(name) <= _RARE
        return (
            _former_owner(name, old, new)
            if rare and old.search.frequency(name) and not _defined(new, name)
            else None
        )

    for unit in upgrade.new.units:
        for name, line in unit.untyped.items():
            if (cls := former_owner(name)) and not any(new.search.matching(name, r"\.")):
                message = f"`{short(cls)}` has no `{name}`, nor has any other class in vLLM."
                yield upgrade.finding("attribute-missing", Place(unit, line, True), cls.target, name, message)
    for use, before in upgrade.uses(Call):
        function = (called := callee_of(use)) and called.definition
        if before and isinstance(function, Function) and function.owner and len(function.all_nodes) < _SHORT:
            for name in sorted(function.attributes_used):
                if cls := former_owner(name):
                    message = f"`{short(function)}` fails inside vLLM: `{short(cls)}.{name}` is gone."
                    yield upgrade.finding(
                        "behaviour", use.place, function.owner.target, function.name, message
                    )


def _defined(program: Program, name: str) -> list[str]:
    """Modules that seem to define a member of that name, or to set one by a string."""
    forms = (("def ", ""), ("", r"(?::| =)"), ("[\"']", ""))
    return [module for before, after in forms for module in program.search.matching(name, before, after)]


def _former_owner(name: str, old: Program, new: Program) -> Class | None:
    """The class that had the member, if the class itself lives on."""
    for module in list(dict.fromkeys(_defined(old, name)))[:_RARE]:
        home = old.module(module)
        for bindings in list(home.names.values()) if home else ():
            cls = bindings[-1].value() if nodes.is_class(bindings[-1].node) else None
            if isinstance(cls, Class) and cls.defines(name):
                now = new.imported(module, cls.name)
                if isinstance(now, Class):
                    return now
    return None
