"""A name still resolves, but to another kind of thing: a class became a function, a method a property."""

from __future__ import annotations

from collections.abc import Iterator

from ascend_compat.check.definitions import Class, Function
from ascend_compat.check.finding import Finding
from ascend_compat.check.rules.overrides import overridden, own_methods
from ascend_compat.check.upgrade import Upgrade, short
from ascend_compat.check.uses import Access, ClassUse, Place
from ascend_compat.check.values import Instance, single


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
                kinds = ("a property", "a method") if now.is_property else ("a method", "a property")
                message = f"`{short(now)}` is {kinds[0]}, and the plugin's override is {kinds[1]}."
                place = upgrade.new.place_of(code)
                yield upgrade.finding(
                    "behaviour", place, now.target, None, message, now=kinds[0], replacement=code.target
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


def _kind(use: Access) -> tuple[str, Class] | None:
    base = single(use.base)
    if not isinstance(base, Instance):
        return None
    owner = next((cls for cls in base.cls.mro if use.name in cls.names), None) or base.cls.owner_of(use.name)
    if not owner or owner.module.in_plugin:
        return None
    method = owner.method(use.name)
    if method and not method.is_property:
        return "a method", owner
    if (
        method
        and "property" in method.decorators
        and f"@{use.name}.setter".encode() not in owner.module.tree.text(owner.module.name)
    ):
        return "a read-only property", owner
    frozen = (owner.record_options or {}).get("frozen") == ("const", True)
    return "a frozen field" if frozen else "an attribute", owner


def _member(upgrade: Upgrade, use: Access, before: Access) -> Iterator[Finding]:
    now, was = _kind(use), _kind(before)
    if not now or not was or now[0] == was[0]:
        return
    if use.mode == "write":
        broken, verb = (
            now[0] in ("a read-only property", "a frozen field") and was[0] == "an attribute",
            "assigns to",
        )
    elif use.mode == "call":
        broken, verb = was[0] == "a method" and now[0] == "a read-only property", "calls"
    else:
        broken, verb = now[0] == "a method", "reads"
    if broken:
        message = f"`{short(now[1])}.{use.name}` is {now[0]}, no longer {was[0]}, and the plugin {verb} it."
        yield upgrade.finding("behaviour", use.place, now[1].target, use.name, message, now=now[0])
