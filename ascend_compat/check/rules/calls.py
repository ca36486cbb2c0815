"""A call from the plugin that no longer binds, or binds to other parameters."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from ascend_compat.check.compare.upgrade import Upgrade, short
from ascend_compat.check.finding import Crossing, Finding, PositionFault
from ascend_compat.check.infer.definitions import Callee, Class, Function, Instance, Method, Subclass
from ascend_compat.check.infer.evaluate import called_method
from ascend_compat.check.infer.values import Value, options
from ascend_compat.check.syntax.nodes import Kind, spelling
from ascend_compat.check.syntax.signature import Signature, displaced
from ascend_compat.check.usage.usage import Usage
from ascend_compat.check.usage.uses import Call, Patch
from ascend_compat.sources.homes import closest

# Decorators known to leave a function's parameters as they are.
_TRANSPARENT = {"staticmethod", "classmethod", "abstractmethod", "contextmanager", "cache", "lru_cache"}
_TRANSPARENT |= {"inference_mode", "no_grad", "final", "override", "deprecated"}


def callee_of(use: Call) -> Callee | None:
    """The definition in vLLM that the call runs, and the parameters left for the call to fill.

    Of several that it may run, the one that it suits best.
    """
    found = [_definition(option) for option in options(use.callee)]
    if len(found) < 2 or None in found:
        return found[0] if len(found) == 1 else None
    return min(filter(None, found), key=lambda each: len(each.signature.mismatches(use.arguments)))


def _definition(callee: Value) -> Callee | None:
    found: Callee | None = None
    if isinstance(callee, (Class, Subclass)):
        found = (callee if isinstance(callee, Class) else callee.cls).constructor
    elif isinstance(callee, Function):
        found = Callee(callee, callee.signature)
    elif isinstance(callee, Method):
        found = Callee(callee.function, callee.function.method_signature)
    elif isinstance(callee, Instance) and (function := called_method(callee.cls)):
        found = Callee(function, function.method_signature)
    # A dataclass of the plugin's takes its inherited fields too.
    return (
        found
        if found and (isinstance(found.definition, Class) or not found.definition.module.in_plugin)
        else None
    )


def patched_by(usage: Usage, use: Call, definition: Function | Class) -> Patch | None:
    """The patch by which the plugin swaps in its own code under the name that the call uses."""
    name = definition.name if isinstance(use.callee, Method) else spelling(use.node)
    if spelling(use.node) != name:
        return None  # a saved original
    for patch in usage.patches.get(name, ()):
        if patch.value is use.place.unit.scope:
            continue
        held = patch.owner.member(name) if isinstance(patch.owner, Class) else patch.owner.get(name)
        elsewhere = isinstance(patch.owner, Class) or patch.place.file != use.place.file
        if elsewhere and (held is definition or held is use.callee):
            return patch
    return None


def _forwards(patch: Patch, name: str) -> bool:
    """Whether the replacement is a wrapper that hands an argument on to the original unseen."""
    if not isinstance(patch.value, Function):
        return False
    signature = patch.value.signature
    wraps = signature.takes(Kind.VAR_POSITIONAL) and signature.takes(Kind.VAR_KEYWORD)
    return wraps and name not in signature.named and not patch.value.has_word(name)


def find(upgrade: Upgrade) -> Iterator[Finding]:
    for use, before in upgrade.uses(Call):
        found = callee_of(use)
        if not found or use.guarded:
            continue
        definition, signature = found
        earlier = before and callee_of(before)
        if before and earlier:
            if (earlier.signature.params, before.arguments) == (signature.params, use.arguments):
                continue
        elif not signature.mismatches(use.arguments):
            continue
        if _suits_an_override(upgrade.new, use):
            continue
        patch = patched_by(upgrade.new, use, definition)
        if before and earlier:
            was: Signature | None = earlier.signature
            known = {problem.name for problem in problems(before, earlier.signature, None)}
        elif _dispatched(upgrade.new, use) or (
            isinstance(definition, Function) and definition.decorators - _TRANSPARENT
        ):
            continue
        else:
            was, known = None, set()
        lines = {keyword.name: keyword.line for keyword in use.node.keywords}
        for name, problem, now, by_position in problems(use, signature, was):
            if name not in known and (patch is None or _forwards(patch, name)):
                yield upgrade.finding(
                    "call-signature",
                    use.place._replace(line=lines.get(name, use.place.line)),
                    _target(definition),
                    name,
                    f"`{short(definition)}` {problem}.",
                    now=now,
                    by_position=by_position,
                    old_signature=was and str(was),
                    new_signature=str(signature),
                    crossing=Crossing(_target(definition), use.arguments, was or signature, signature),
                )
    yield from _field_order(upgrade)


def _target(definition: Function | Class) -> str:
    if isinstance(definition, Class) and definition.module.in_plugin:
        return definition.nearest_upstream.target
    return definition.target


def _suits_an_override(usage: Usage, use: Call) -> bool:
    """Whether the call is on what is declared as a base class, and suits the plugin's own subclass of it."""
    callee = use.callee
    if not isinstance(callee, Method) or not isinstance(callee.receiver, Instance) or callee.receiver.exact:
        return False
    if not use.node.receiver or spelling(use.node.receiver) in ("self", "super"):
        return False
    heirs = usage.heirs.get(callee.receiver.cls, [])
    methods = [cls.resolve_method(callee.function.name) for cls in heirs]
    return bool(methods) and all(
        m and not m.method_signature.mismatches(use.arguments) and m.module.in_plugin for m in methods
    )


def _dispatched(usage: Usage, use: Call) -> bool:
    """Whether the call may go to a subclass's method, with parameters of its own."""
    callee = use.callee
    if isinstance(callee, Method):
        through = use.node.receiver or use.node.callee
        direct = spelling(through) in ("super", "self") or isinstance(callee.receiver, Class)
        callee = None if direct else callee.receiver
    if isinstance(callee, Class) and use.node.receiver and spelling(use.node) != callee.name:
        callee = Subclass(callee)  # an attribute that holds a class by default may be given another
    if isinstance(callee, Instance) and callee.exact:
        return False
    return isinstance(callee, (Instance, Subclass)) and usage.program.has_subclasses(callee.cls)


class _Problem(NamedTuple):
    name: str  # of the parameter
    text: str
    now: str | None = None  # what may have taken its place
    by_position: PositionFault | None = None


def problems(use: Call, signature: Signature, was: Signature | None) -> Iterator[_Problem]:
    count, args = use.arguments.positional, use.node.args
    added = [name for name in signature.named if was and name not in was.named]
    shift = was and displaced(was, signature, count)
    if was and shift and spelling(args[was.positional.index(shift.meant)]) == shift.got:
        shift = None  # the argument is named like the parameter that it now fills
    if was and shift:
        for name in [name for name in was.positional[:count] if name not in signature.named] or [shift.meant]:
            gone = "no longer takes" if name not in signature.named else "has moved"
            yield _Problem(
                name,
                f"{gone} `{name}`: the argument meant for `{shift.meant}` lands on `{shift.got}`",
                by_position="moved" if name in signature.named else "dropped",
            )
    for problem, name in signature.mismatches(use.arguments):
        if problem == "unknown":
            guess = closest(name, added) or (added[0] if len(added) == 1 else None)
            yield _Problem(name, f"takes no `{name}`", guess if was and name in was.named else None)
        elif problem == "absent":
            if not (shift and was and name in was.positional[:count]):
                yield _Problem(name, f"requires `{name}`, which the call does not pass")
        elif shift:
            continue
        elif problem == "twice":
            yield _Problem(name, f"gets `{name}` both by position and by name", by_position="surplus")
        else:
            extra = was.positional[int(name) : count] if was else []
            for each in extra or [spelling(args[int(name)]) or "args"]:
                yield _Problem(
                    each,
                    f"takes {name} positional arguments, and the call passes {count} (`{each}`)",
                    by_position="surplus",
                )


def _field_order(upgrade: Upgrade) -> Iterator[Finding]:
    """A dataclass of the plugin's whose required field now follows an inherited default."""
    for cls in upgrade.new.classes:
        name, old = _misplaced(cls), upgrade.old_class(cls)
        if name and not (old and _misplaced(old)):
            message = f"`{short(cls)}` cannot be defined: its required field `{name}` follows a default."
            place = upgrade.new.place_of(cls)._replace(conditional=False)
            yield upgrade.finding("call-signature", place, cls.nearest_upstream.target, name, message)


def _misplaced(cls: Class) -> str | None:
    if not cls.upstream or cls.record_options is None or not cls.constructor:
        return None
    signature = cls.constructor.signature
    required = [name in signature.required for name in signature.positional]
    return next(
        (n for i, n in enumerate(signature.positional) if required[i] and not all(required[:i])), None
    )
