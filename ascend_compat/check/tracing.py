"""The findings behind an error that was raised, whether or not a rule predicted it."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from ascend_compat.check.compare.moves import Moves
from ascend_compat.check.compare.upgrade import Upgrade, short
from ascend_compat.check.finding import BreakKind, Crossing, Finding
from ascend_compat.check.infer.definitions import Class, Function
from ascend_compat.check.infer.program import Program
from ascend_compat.check.rules.overrides import overridden
from ascend_compat.check.rules.patches import original_of
from ascend_compat.check.syntax.signature import Arguments
from ascend_compat.check.usage.uses import Patch
from ascend_compat.declare.target import Target
from ascend_compat.logs.symptoms import Symptom
from ascend_compat.sources.homes import closest


def behind(symptom: Symptom, findings: list[Finding]) -> list[Finding]:
    """Those without a shim that name what the error names."""
    by_owner = symptom.kind in ("module", "count", "base")
    wanted = {_last(symptom.owner)} if by_owner else set(symptom.names)
    return [
        each
        for each in findings
        if not each.shim and wanted & {each.member, _last(each.target), _last(each.replacement or "")}
    ]


def _last(target: str) -> str:
    return Target.parse(target).dotted.removesuffix(".__init__").rpartition(".")[2]


def trace(upgrade: Upgrade, symptom: Symptom) -> Iterator[Finding]:
    """Nothing, unless the two vLLMs differ in what the error names."""
    assert upgrade.old
    old, new = upgrade.old.program, upgrade.new.program
    site = next((each for each in reversed(symptom.modules) if new.plugin.owns(each)), new.plugin.package)

    def finding(kind: BreakKind, target: str, member: str | None, message: str, **more: Any) -> Finding:
        where: dict[str, Any] = {"file": new.plugin.files.get(site, ""), "line": 1, "site": site}
        return Finding(kind=kind, target=target, member=member, message=message, **(where | more))

    if symptom.kind in ("module", "name"):
        found = _imports(upgrade.moves, old, symptom)
    elif symptom.kind == "member":
        found = _members(old, new, symptom)
    else:
        found = _arguments(upgrade, old, symptom)
    return (finding(*fields, **more) for fields, more in found)


_Found = Iterator[tuple[tuple[BreakKind, str, str | None, str], dict[str, Any]]]


def _imports(moves: Moves, old: Program, symptom: Symptom) -> _Found:
    module, before = symptom.owner, old.module(symptom.owner)
    after = moves.new.module(module)
    gone = [name for name in symptom.names if before and before.has(name) and not (after and after.has(name))]
    moved = tuple(moves.move(module, name) for name in gone)
    if before and not after:
        more = {"moves": moved, "now": moves.relocate(module)}
        yield ("module-missing", module, None, f"The module `{module}` does not exist."), more
    for move in moved if after else ():
        more = {"moves": (move,), "now": move.to and Target.parse(move.to).dotted}
        yield ("name-missing", f"{module}:{move.name}", None, f"`{module}` has no `{move.name}`."), more


def _members(old: Program, new: Program, symptom: Symptom) -> _Found:
    (name,) = symptom.names
    for cls in _named(new, symptom.owner):
        before = old.find(cls.target)
        if not (isinstance(cls, Class) and isinstance(before, Class)):
            continue
        had, has = before.owner_of(name), cls.owner_of(name)
        if had and not has:
            home = next((base for base in cls.upstream if base.name == had.name), cls)
            guess = closest(name, (each for each in home.defined_names() if not before.owner_of(each)))
            more = {"now": guess and f"{Target.parse(home.target).dotted}.{guess}"}
            yield ("attribute-missing", home.target, name, f"`{short(home)}` has no `{name}`."), more
        elif has and not had and cls.module.in_plugin:
            message = f"`{short(cls)}` lacks `{name}`, which vLLM's `{short(has)}` now sets."
            yield ("init-attribute", has.target, name, message), {"replacement": cls.target}


def _arguments(upgrade: Upgrade, old: Program, symptom: Symptom) -> _Found:
    for code in _named(upgrade.new.program, symptom.owner):
        if not isinstance(code, Function):
            continue
        kind: BreakKind = "override-signature" if code.module.in_plugin else "call-signature"
        original: object = code.owner and overridden(code.owner, code.name) if code.module.in_plugin else code
        more: dict[str, Any] = {"replacement": code.target} if code.module.in_plugin else {}
        for patch in upgrade.new.uses(Patch).values():
            if patch.value is code and code.module.in_plugin:
                kind, original = "patch-target", original_of(patch)
                more["site"] = patch.place.unit.scope.target
        was = old.find(original.target) if isinstance(original, Function) else None
        if not (isinstance(original, Function) and isinstance(was, Function)):
            continue
        before, after = was.called_signature, original.called_signature
        more |= {"old_signature": str(before), "new_signature": str(after)}
        more["by_position"] = "surplus" if symptom.kind == "count" else None
        changed = before.named.keys() ^ after.named.keys()
        for name in sorted(changed if symptom.kind == "count" else changed & set(symptom.names)):
            how = " by position" * (symptom.kind == "count")
            message = f"`{short(original)}` {'now takes' if name in after.named else 'lost'} `{name}`{how}."
            meant, actual = (after, code.called_signature) if code.module.in_plugin else (before, after)
            # An error says little of the call, so the simplest one that raises it is assumed.
            count = (
                meant.positional.index(name) + 1
                if symptom.kind == "count" and name in meant.positional
                else 0
            )
            keywords = [each for each in meant.named if each in (name, *meant.required)]
            call = Arguments(count, tuple(each for each in keywords if each not in meant.positional[:count]))
            yield (
                (kind, original.target, name, message),
                {**more, "crossing": Crossing(original.target, call, meant, actual)},
            )


def _named(program: Program, qualname: str) -> Iterator[Class | Function]:
    """The classes or functions, in either package, that Python's message may mean."""
    for search in (program.plugin_search, program.search):
        for module in search.defining(qualname.partition(".")[0]):
            if isinstance(found := program.find(f"{module}:{qualname}"), (Class, Function)):
                yield found
