"""What the plugin monkeypatches is gone, is no longer looked up there, or is called differently."""

from __future__ import annotations

from collections.abc import Iterator

from ascend_compat.check.compare import receivers
from ascend_compat.check.compare.callers import Replacement
from ascend_compat.check.compare.upgrade import Upgrade
from ascend_compat.check.finding import Finding
from ascend_compat.check.infer.definitions import Class, Function, Instance
from ascend_compat.check.infer.scopes import Module
from ascend_compat.check.infer.values import Const, Value, single
from ascend_compat.check.rules.overrides import compare
from ascend_compat.check.syntax import nodes
from ascend_compat.check.usage.usage import Usage
from ascend_compat.check.usage.uses import Access, Patch
from ascend_compat.declare.target import Target


def find(upgrade: Upgrade) -> Iterator[Finding]:
    for patch, before in upgrade.uses(Patch):
        private_flag = patch.name.startswith("_") and isinstance(patch.value, Const)
        if patch.owner.module.in_plugin or private_flag or _restores(patch):
            continue
        earlier = before or _as_if_on(upgrade.old, patch)
        if _exists(patch) is False:
            if (
                earlier
                and _exists(earlier)
                and _is_used(earlier)
                and not _serves_the_plugin(upgrade.new, patch)
            ):
                yield _ineffective(upgrade, patch, "no longer exists")
        elif earlier and _exists(earlier) and not _is_used(patch) and _is_used(earlier):
            yield _ineffective(upgrade, patch, "is no longer looked up there by vLLM")
        elif now := _replacement(upgrade.new, patch):
            yield from compare(
                upgrade,
                "patch-target",
                patch.place,
                now,
                _replacement(upgrade.old, before) if upgrade.old and before else None,
                patch.target,
            )


def original_of(patch: Patch) -> Value:
    owner = patch.owner
    return single(owner.get(patch.name) if isinstance(owner, Module) else owner.member(patch.name))


def _as_if_on(old: Usage | None, patch: Patch) -> Patch | None:
    """A patch that only the new side makes, aimed at the old vLLM: was there ever something to replace?"""
    owner = old and old.program.find(patch.owner.target)
    return patch._replace(owner=owner) if isinstance(owner, (Module, Class)) else None


def _restores(patch: Patch) -> bool:
    return isinstance(patch.value, (Function, Class)) and not patch.value.module.in_plugin


def _serves_the_plugin(usage: Usage, patch: Patch) -> bool:
    """Whether the plugin's own code uses the member, for which the patch now simply adds it."""
    named = (use for unit in usage.mentions.get(patch.name, ()) for use in unit.uses)
    uses = (use for use in named if type(use) is Access and use.name == patch.name and use.mode != "write")
    return any(isinstance(use.base, Instance) and patch.owner in use.base.cls.mro for use in uses)


def _exists(patch: Patch) -> bool | None:
    owner = patch.owner
    if isinstance(owner, Module):
        return owner.has(patch.name)
    return bool(owner.owner_of(patch.name)) or (False if owner.resolved else None)


def _is_used(patch: Patch) -> bool:
    """Whether any code of vLLM's would find the replacement."""
    owner, name = patch.owner, patch.name
    program = owner.module.program
    if isinstance(owner, Class):
        original = original_of(patch)
        hook = name.startswith(("__", "forward")) or (isinstance(original, Function) and original.decorators)
        return bool(hook) or any(program.search.matching(name, r"[.\"']"))
    assigned = sum(type(binding.node) is nodes.Assign for binding in owner.names.get(name, ()))
    if owner.nodes_naming(name).count(nodes.Name(name)) > assigned:
        return True
    naming = set(program.search.mentioning(owner.name.rpartition(".")[2])) - {owner.name}
    users = (program.load(other) for other in program.search.mentioning(name) if other in naming)
    return any(isinstance(user, Module) and receivers.takes_from(user, owner, name) for user in users)


def _ineffective(upgrade: Upgrade, patch: Patch, why: str) -> Finding:
    moves = (upgrade.moves.move(patch.owner.name, patch.name),) if isinstance(patch.owner, Module) else ()
    moves = () if _exists(patch) else moves
    return upgrade.finding(
        "patch-target",
        patch.place,
        patch.target,
        None,
        f"`{Target.parse(patch.target).dotted}` {why}, so the patch has no effect.",
        now=next((Target.parse(move.to).dotted for move in moves if move.to), None),
        replacement=patch.value.target if isinstance(patch.value, (Function, Class)) else None,
        moves=moves,
        fatal=False,
    )


def _replacement(usage: Usage, patch: Patch) -> Replacement | None:
    original, code, owner = original_of(patch), patch.value, patch.owner
    if isinstance(original, Class) and isinstance(code, Class) and code.constructor:
        return receivers.for_constructor(original, *code.constructor)
    if not isinstance(original, Function) or not isinstance(code, Function) or original.is_property:
        return None
    if isinstance(owner, Module):
        return receivers.for_function(owner, patch.name, original, code)
    if patch.name == "__init__":
        return receivers.for_constructor(owner, code, code.method_signature)
    return receivers.for_method(usage, owner, original, code, patch.name)
