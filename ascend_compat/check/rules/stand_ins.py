"""A class of the plugin's takes the place of one of vLLM's without inheriting from it, and falls behind."""

from __future__ import annotations

import re
from collections.abc import Iterator

from ascend_compat.check.compare.callers import FEW, CallSite, Replacement, call_sites
from ascend_compat.check.compare.receivers import named_like
from ascend_compat.check.compare.upgrade import Upgrade, short
from ascend_compat.check.conventions import DEVICE_WORDS
from ascend_compat.check.finding import Finding
from ascend_compat.check.infer.definitions import Class, Function, Instance
from ascend_compat.check.infer.values import options
from ascend_compat.check.rules.overrides import compare
from ascend_compat.check.usage.usage import Usage


def find(upgrade: Upgrade) -> Iterator[Finding]:
    if not upgrade.old:
        return
    for cls in upgrade.new.classes:
        was = None if cls.upstream or not cls.closed else _imitated(upgrade.old, cls)
        now = was and upgrade.new.program.imported(was.module.name, was.name)
        if not (was and isinstance(now, Class)) or now.body == was.body:
            continue
        for name, original in _public_methods(now).items():
            code, earlier = cls.resolve_method(name), was.resolve_method(name)
            if code and earlier:
                calls = (
                    _replacement(upgrade.new, now, original, code),
                    _replacement(upgrade.old, was, earlier, code),
                )
                yield from compare(upgrade, "override-signature", upgrade.new.place_of(code), *calls)
            elif not (was.owner_of(name) or cls.owner_of(name)) and (site := _call(upgrade, now, original)):
                yield upgrade.finding(
                    "attribute-missing",
                    upgrade.new.place_of(cls),
                    now.target,
                    name,
                    f"vLLM calls `{name}` ({site.where}), which `{short(cls)}` lacks. "
                    f"It stands in for vLLM's `{short(now)}`.",
                    replacement=cls.target,
                    caller=site.function.module.name,
                )


def _public_methods(cls: Class) -> dict[str, Function]:
    methods = (method for base in reversed(cls.mro) for method in base.methods())
    return {each.name: each for each in methods if not (each.name.startswith("_") or each.is_property)}


def _imitated(old: Usage, cls: Class) -> Class | None:
    """Return vLLM's class of the same name, less the plugin's prefix, that has mostly the same methods."""
    name, own = re.sub(DEVICE_WORDS, "", cls.name), _public_methods(cls).keys()
    best, most = None, 0.5
    for module in old.program.search.defining(name)[:FEW] if own else ():
        other = old.program.find(f"{module}:{name}")
        if isinstance(other, Class) and (theirs := _public_methods(other).keys()):
            share = len(own & theirs) / len(theirs)
            best, most = (other, share) if share > most else (best, most)
    return best


def _replacement(usage: Usage, imitated: Class, original: Function, code: Function) -> Replacement:
    program = usage.program

    def reaches(site: CallSite) -> bool | None:
        """The plugin's class comes to vLLM's code through a subclass, or through a general interface."""
        receiver, caller = site.node.receiver, site.function
        is_inherited = bool(usage.heirs.get(caller.owner))
        package = imitated.module.name.rpartition(".")[0]
        if not receiver or (caller.module.name.startswith(package) and not is_inherited):
            return False
        known = options(program.value(receiver, caller.scope))
        if not known:
            return None if is_inherited and named_like(receiver, imitated) else False
        return any(isinstance(each, Instance) and each.cls is imitated for each in known)

    def files() -> list[str]:
        return program.search.matching(original.name, r"\.", r"\(")

    expected, actual = original.method_signature, code.method_signature
    return Replacement(original, expected, code, actual, files, original.name, reaches)


def _call(upgrade: Upgrade, imitated: Class, method: Function) -> CallSite | None:
    """Return a call that can run, in code that the old vLLM had too. A new feature is not a break."""
    assert upgrade.old
    usage, calls = upgrade.new, _replacement(upgrade.new, imitated, method, method)
    if usage.injects([imitated], method.name):
        return None
    for module in list(calls.files())[:FEW]:
        for site in call_sites(usage.program, module, method.name):
            runs = calls.reaches(site) is not False and usage.liveness.may_run(site.function)
            if runs and upgrade.old.program.find(site.function.target):
                return site
    return None
