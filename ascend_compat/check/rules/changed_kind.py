"""A name still resolves, but to another kind of thing: a class became a function, a method a property."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Literal, NamedTuple

from ascend_compat.check.compare.upgrade import Upgrade, short
from ascend_compat.check.finding import Finding
from ascend_compat.check.infer.definitions import Class, Function, Instance
from ascend_compat.check.infer.values import single
from ascend_compat.check.rules.overrides import overridden, own_methods
from ascend_compat.check.syntax import nodes
from ascend_compat.check.usage.uses import Access, ClassUse, Place


def find(upgrade: Upgrade) -> Iterator[Finding]:
    for use, before in upgrade.uses(ClassUse):
        if isinstance(use.value, Function) and not (before and isinstance(before.value, Function)):
            yield _not_a_class(upgrade, use.place, use.value, None, use.purpose)
    for access, earlier in upgrade.uses(Access):
        if isinstance(access.base, Function) and earlier and isinstance(earlier.base, Class):
            yield _not_a_class(upgrade, access.place, access.base, access.name, f"uses its `{access.name}`")
        elif earlier:
            yield from _member(upgrade, access, earlier)
    for cls in upgrade.new.concrete:
        old = upgrade.old_class(cls)
        for name, code in own_methods(cls).items() if old else ():
            now, was = overridden(cls, name), old and overridden(old, name)
            if now and was and was.is_property == code.is_property != now.is_property:
                theirs, ours = ("a property", "a method") if now.is_property else ("a method", "a property")
                message = f"`{short(now)}` is {theirs}, and the plugin's override is {ours}."
                place = upgrade.new.place_of(code)
                yield upgrade.finding(
                    "behaviour", place, now.target, None, message, now=theirs, replacement=code.target
                )


def _not_a_class(
    upgrade: Upgrade, place: Place, function: Function, member: str | None, purpose: str
) -> Finding:
    return upgrade.finding(
        "behaviour",
        place,
        function.target,
        member,
        f"`{function.name}` is a function, not a class, and the plugin {purpose}.",
        now="a function" + (f" that returns {function.node.returns}" if function.node.returns else ""),
        new_signature=str(function.signature),
    )


class _Member(NamedTuple):
    kind: Literal["a method", "a read-only property", "a frozen field", "an attribute"]
    owner: Class


def _member_of(use: Access) -> _Member | None:
    base = single(use.base)
    if not isinstance(base, Instance):
        return None
    owner = next((cls for cls in base.cls.mro if use.name in cls.names), None) or base.cls.owner_of(use.name)
    if not owner or owner.module.in_plugin:
        return None
    method = owner.method(use.name)
    if method and not method.is_property:
        return _Member("a method", owner)
    if method and "property" in method.decorators and f"@{use.name}.setter".encode() not in owner.module.text:
        return _Member("a read-only property", owner)
    frozen = (owner.record_options or {}).get("frozen") == nodes.TRUE
    return _Member("a frozen field" if frozen else "an attribute", owner)


def _member(upgrade: Upgrade, use: Access, before: Access) -> Iterator[Finding]:
    now, was = _member_of(use), _member_of(before)
    if not now or not was or now.kind == was.kind:
        return
    match use.mode, was.kind, now.kind:
        case "write", "an attribute", "a read-only property" | "a frozen field":
            verb = "assigns to"
        case "call", "a method", "a read-only property":
            verb = "calls"
        case "read", _, "a method":
            verb = "reads"
        case _:
            return
    message = (
        f"`{short(now.owner)}.{use.name}` is {now.kind}, no longer {was.kind}, and the plugin {verb} it."
    )
    yield upgrade.finding("behaviour", use.place, now.owner.target, use.name, message, now=now.kind)
