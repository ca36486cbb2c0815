"""A member or a parameter keeps its name, and holds another kind of value: a tuple for a number, say."""

from __future__ import annotations

import functools
from collections.abc import Iterator

from ascend_compat.check.compare.upgrade import Upgrade, short
from ascend_compat.check.finding import Finding
from ascend_compat.check.infer.definitions import Class, Function, Instance
from ascend_compat.check.infer.forms import Forms, of_annotation, of_member
from ascend_compat.check.infer.values import single
from ascend_compat.check.rules.calls import callee_of
from ascend_compat.check.rules.overrides import overridden, own_methods
from ascend_compat.check.syntax.signature import Signature
from ascend_compat.check.usage.uses import Access, Call, Place


def find(upgrade: Upgrade) -> Iterator[Finding]:
    yield from _members(upgrade)
    yield from _arguments_passed(upgrade)
    yield from _arguments_received(upgrade)


def _members(upgrade: Upgrade) -> Iterator[Finding]:
    forms = functools.cache(of_member)
    for use, before in upgrade.uses(Access):
        owner, earlier = _owner(use), before and _owner(before)
        if not (owner and earlier) or owner.node is earlier.node:
            continue
        now, was = forms(owner, use.name), forms(earlier, use.name)
        verb = "sets" if use.mode == "write" else "reads"
        yield from _finding(upgrade, use.place, owner, use.name, now, was, verb)


def _owner(use: Access) -> Class | None:
    base = single(use.base)
    owner = base.cls.owner_of(use.name) if isinstance(base, Instance) else None
    return owner if owner and not owner.module.in_plugin else None


def _arguments_passed(upgrade: Upgrade) -> Iterator[Finding]:
    for use, before in upgrade.uses(Call):
        called, earlier = callee_of(use), before and callee_of(before)
        if not (called and earlier) or called.signature.params == earlier.signature.params:
            continue
        passed = (*earlier.signature.positional[: use.arguments.positional], *use.arguments.keywords)
        for name, now, was in _retyped(called, earlier):
            if name in passed:
                yield from _finding(upgrade, use.place, called.definition, name, now, was, "passes")


def _arguments_received(upgrade: Upgrade) -> Iterator[Finding]:
    for cls in upgrade.new.concrete:
        old = upgrade.old_class(cls)
        for method, code in own_methods(cls).items() if old else ():
            original, earlier = overridden(cls, method), old and overridden(old, method)
            if not (original and earlier) or original.written == earlier.written or code.calls_to(original):
                continue
            place = upgrade.new.place_of(code)
            for name, now, was in _retyped((original, original.signature), (earlier, earlier.signature)):
                declared = code.signature.named.get(name)
                is_ready = declared and now <= of_annotation(declared.annotation, code.parent)
                if declared and not is_ready and code.names(name):
                    yield from _finding(upgrade, place, original, name, now, was, "reads")


def _retyped(
    new: tuple[Function | Class, Signature], old: tuple[Function | Class, Signature]
) -> Iterator[tuple[str, Forms, Forms]]:
    for name, parameter in new[1].named.items():
        earlier = old[1].named.get(name)
        if earlier and earlier.annotation != parameter.annotation:
            now = of_annotation(parameter.annotation, new[0].module)
            yield name, now, of_annotation(earlier.annotation, old[0].module)


def _finding(
    upgrade: Upgrade, place: Place, owner: Function | Class, name: str, now: Forms, was: Forms, verb: str
) -> Iterator[Finding]:
    """Yield nothing if source does not show both types. A type that was only widened may never be used."""
    if now and was and now.isdisjoint(was):
        new, old = (" or ".join(sorted(each)) for each in (now, was))
        message = f"`{name}` of `{short(owner)}` is {new}, and the plugin {verb} it as {old}."
        yield upgrade.finding("behaviour", place, owner.target, name, message, fatal=False)
