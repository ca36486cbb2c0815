"""vLLM calls the plugin's override with arguments that it cannot take."""

from __future__ import annotations

from collections.abc import Iterator

from ascend_compat.check.compare import receivers
from ascend_compat.check.compare.callers import Clash, Replacement
from ascend_compat.check.compare.upgrade import Upgrade, short
from ascend_compat.check.finding import BreakKind, Crossing, Finding
from ascend_compat.check.infer.definitions import Class, Function
from ascend_compat.check.usage.usage import Usage
from ascend_compat.check.usage.uses import Patch, Place


def find(upgrade: Upgrade) -> Iterator[Finding]:
    # A class that a patch puts in place is judged with that patch.
    patched_in = {patch.value for patch in upgrade.new.uses(Patch).values() if isinstance(patch.value, Class)}
    made_by_vllm = {cls for cls in upgrade.new.handed_over - patched_in if cls.resolved}
    for cls in upgrade.new.concrete:
        old = upgrade.old_class(cls)
        for name, code in own_methods(cls).items():
            if (name != "__init__" or cls in made_by_vllm) and (now := _replacement(upgrade.new, cls, name)):
                before = _replacement(upgrade.old, old, name) if upgrade.old and old else None
                yield from compare(upgrade, "override-signature", upgrade.new.place_of(code), now, before)


def own_methods(cls: Class) -> dict[str, Function]:
    """The plugin's methods that instances of the class run."""
    names = {name: None for each in cls.mro if each.module.in_plugin for name in each.names}
    methods = {name: cls.resolve_method(name) for name in names}
    return {name: method for name, method in methods.items() if method and method.module.in_plugin}


def overridden(cls: Class, name: str) -> Function | None:
    """vLLM's method of that name in the class's ancestors."""
    return next((base.method(name) for base in cls.upstream if name in base.names), None)


def _replacement(usage: Usage, cls: Class, name: str) -> Replacement | None:
    code = cls.resolve_method(name)
    if not code or not cls.upstream or code.is_property:
        return None
    if name == "__init__":
        direct = cls in usage.substitutes
        return receivers.for_constructor(cls.nearest_upstream, code, code.method_signature, direct)
    original = overridden(cls, name)
    if name == "forward_oot":  # takes the place of the implementation for other devices
        original = overridden(cls, "forward_native") or original
    if not original or original.is_property or name.startswith("__"):
        return None
    return receivers.for_method(usage, cls, original, code, name)


def compare(
    upgrade: Upgrade,
    kind: BreakKind,
    place: Place,
    now: Replacement,
    before: Replacement | None,
    target: str | None = None,
) -> Iterator[Finding]:
    """The ways in which vLLM's calls fail on the new side only."""
    if not now.hazards() or (before and before.private):
        return
    clashes = now.clashes(upgrade.new, familiar=before is not None and now.hazards() <= before.hazards())
    known = (
        before.clashes(upgrade.old, filter(None, (c.module for c in clashes.values())))
        if upgrade.old and before and clashes
        else {}
    )
    for name, clash in clashes.items():
        # With no call to show for it, trust only a change of signature, in code that vLLM is given.
        owner = getattr(now.code, "owner", None)
        given = kind == "patch-target" or owner in upgrade.new.given
        unseen = clash.where is None and (before is None or name in before.hazards() or not given)
        if (name not in known or _is_newly_passed(upgrade, name, clash)) and not unseen:
            problem = clash.problem.replace("{}", f"the plugin's `{short(now.code)}`")
            yield upgrade.finding(
                kind,
                place,
                target or now.original.target,
                name,
                f"vLLM {problem}" + (f" ({clash.where})." if clash.where else "."),
                old_signature=before and str(before.expected),
                new_signature=str(now.expected),
                replacement=now.code.target,
                by_position=clash.by_position,
                crossing=Crossing(now.original.target, clash.arguments, now.expected, now.actual),
                caller=clash.module,
                fatal=False,
            )


def _is_newly_passed(upgrade: Upgrade, name: str, clash: Clash) -> bool:
    """An old call with this keyword may never have run, so it does not excuse a caller that adds it now."""
    earlier = upgrade.old and clash.caller and upgrade.old.program.find(clash.caller.target)
    return name in clash.arguments.keywords and isinstance(earlier, Function) and not earlier.has_word(name)
