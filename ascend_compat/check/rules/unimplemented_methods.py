"""A new method of a base class only raises NotImplementedError, and existing code of vLLM's now calls it."""

from __future__ import annotations

from collections.abc import Iterator

from ascend_compat.check.callers import FEW, CallSite, call_sites
from ascend_compat.check.definitions import Class, Function
from ascend_compat.check.finding import Finding
from ascend_compat.check.receivers import for_method
from ascend_compat.check.summary import descend, spelling
from ascend_compat.check.upgrade import Upgrade, short
from ascend_compat.check.world import World


def find(upgrade: Upgrade) -> Iterator[Finding]:
    for cls in upgrade.new.concrete:
        old = upgrade.old_class(cls)
        if not upgrade.old or not old or not old.resolved or cls not in upgrade.new.handed_over:
            continue
        for name in sorted({name for base in cls.upstream for name in base.names if not old.owner_of(name)}):
            method = cls.resolve_method(name)
            if not method or not method.owner or method.module.in_plugin or not _unimplemented(method):
                continue
            if site := _certain_call(upgrade, upgrade.old.world, cls, method):
                yield upgrade.finding(
                    "abstract-method",
                    upgrade.new.place_of(cls),
                    method.owner.target,
                    name,
                    f"vLLM calls `{name}` ({site.where}), which `{short(cls)}` does not implement.",
                    new_signature=str(method.method_signature),
                    replacement=cls.target,
                )


def _unimplemented(method: Function) -> bool:
    return method.only_raises and spelling(method.body[0][2]) == "NotImplementedError"


def _certain_call(upgrade: Upgrade, old: World, cls: Class, method: Function) -> CallSite | None:
    """A call under no condition, in a function that the old vLLM had too."""
    side = upgrade.new
    if side.injects(cls.mro, method.name):
        return None
    replacement = for_method(side, cls, method, method, method.name)
    for module in list(replacement.files())[:FEW]:
        for site in call_sites(side.world, module, method.name):
            plain = tuple(node for node in site.function.body if node[0] in ("assign", "expr", "return"))
            certain = site.node in descend(plain) and replacement.reaches(site)
            if certain and old.find(site.function.target) and side.liveness.may_run(site.function):
                return site
    return None
