"""A class of the plugin's can no longer be instantiated."""

from __future__ import annotations

from collections.abc import Iterator

from ascend_compat.check.compare.upgrade import Upgrade, short
from ascend_compat.check.finding import Finding
from ascend_compat.check.infer.definitions import Class, Function
from ascend_compat.check.syntax.nodes import spelling
from ascend_compat.check.usage.usage import Usage


def find(upgrade: Upgrade) -> Iterator[Finding]:
    for cls in upgrade.new.concrete:
        missing = _abstract(upgrade.new, cls)
        old = upgrade.old_class(cls)
        if not missing or (upgrade.old and old and _abstract(upgrade.old, old)):
            continue
        if not _needs_instances(upgrade.new, cls):
            continue
        for name, method in missing.items():
            if method.owner and not method.module.in_plugin:
                yield upgrade.finding(
                    "abstract-method",
                    upgrade.new.place_of(cls),
                    method.owner.target,
                    name,
                    f"`{short(cls)}` cannot be instantiated: it lacks the abstract method `{name}`.",
                    new_signature=str(method.method_signature),
                    replacement=cls.target,
                )


def _needs_instances(usage: Usage, cls: Class) -> bool:
    """A class with nothing but static and class methods is used as it is."""
    methods = [
        method for each in cls.mro for method in each.methods() if "abstractmethod" in method.decorators
    ]
    return cls in usage.made or any(
        not method.decorators & {"staticmethod", "classmethod"} for method in methods
    )


def _abstract(usage: Usage, cls: Class) -> dict[str, Function]:
    metaclasses = {spelling(each.keywords["metaclass"]) for each in cls.mro if "metaclass" in each.keywords}
    if not cls.resolved or not (cls.foreign_bases & {"ABC", "Protocol"} or "ABCMeta" in metaclasses):
        return {}
    names = [name for base in cls.mro for name in base.names]
    methods = {name: cls.resolve_method(name) for name in names if not usage.injects(cls.mro, name)}
    return {
        name: method for name, method in methods.items() if method and "abstractmethod" in method.decorators
    }
