"""A new method of a base class only raises NotImplementedError, and existing code of vLLM's now calls it."""

from __future__ import annotations

from collections.abc import Iterator

from ascend_compat.check.compare.callers import FEW, CallSite, call_sites
from ascend_compat.check.compare.receivers import for_method
from ascend_compat.check.compare.upgrade import Upgrade, short
from ascend_compat.check.finding import Finding
from ascend_compat.check.infer.definitions import Class, Function
from ascend_compat.check.infer.program import Program
from ascend_compat.check.syntax import nodes
from ascend_compat.check.syntax.nodes import descend, spelling


def find(upgrade: Upgrade) -> Iterator[Finding]:
    for cls in upgrade.new.concrete:
        old = upgrade.old_class(cls)
        if not upgrade.old or not old or not old.resolved or cls not in upgrade.new.handed_over:
            continue
        for name in sorted({name for base in cls.upstream for name in base.names if not old.owner_of(name)}):
            method = cls.resolve_method(name)
            if not method or not method.owner or method.module.in_plugin or not _unimplemented(method):
                continue
            if site := _certain_call(upgrade, upgrade.old.program, cls, method):
                yield upgrade.finding(
                    "abstract-method",
                    upgrade.new.place_of(cls),
                    method.owner.target,
                    name,
                    f"vLLM calls `{name}` ({site.where}), which `{short(cls)}` does not implement.",
                    new_signature=str(method.method_signature),
                    replacement=cls.target,
                    caller=site.function.module.name,
                )


def _unimplemented(method: Function) -> bool:
    return method.raised is not None and spelling(method.raised) == "NotImplementedError"


def _certain_call(upgrade: Upgrade, old: Program, cls: Class, method: Function) -> CallSite | None:
    """A call under no condition, in a function that the old vLLM had too."""
    usage = upgrade.new
    if usage.injects(cls.mro, method.name):
        return None
    replacement = for_method(usage, cls, method, method, method.name)
    for module in list(replacement.files())[:FEW]:
        for site in call_sites(usage.program, module, method.name):
            plain = [
                node
                for node in site.function.body
                if isinstance(node, (nodes.Assign, nodes.Evaluate, nodes.Return))
            ]
            certain = site.node in descend(plain) and replacement.reaches(site)
            if certain and old.find(site.function.target) and usage.liveness.may_run(site.function):
                return site
    return None
