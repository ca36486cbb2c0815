"""A member that the plugin reads, or sets for vLLM to read, is gone."""

from __future__ import annotations

import builtins
from collections.abc import Iterator

from ascend_compat.check.compare.upgrade import Upgrade, short
from ascend_compat.check.conventions import TORCH_MEMBERS
from ascend_compat.check.finding import Finding
from ascend_compat.check.infer.definitions import Class, Function, Instance, Subclass, Super
from ascend_compat.check.infer.scopes import Module
from ascend_compat.check.infer.values import Container, Value, options
from ascend_compat.check.syntax.nodes import is_name
from ascend_compat.check.usage.usage import Usage
from ascend_compat.check.usage.uses import Access, Place
from ascend_compat.declare.target import Target
from ascend_compat.sources.homes import closest


def find(upgrade: Upgrade) -> Iterator[Finding]:
    read = {(use.place.file, use.name) for use in upgrade.new.uses(Access).values() if use.mode != "write"}
    defaulted = {(unit.scope.module.file, name) for unit in upgrade.new.units for name in unit.defaulted}
    for use, before in upgrade.uses(Access):
        where = use.place.file, use.name
        if where in defaulted or (use.mode == "write" and where in read):
            continue
        if use.name.startswith("__") or _has(upgrade.new, use) is not False:
            continue
        if before and upgrade.old:
            own = use.mode == "write" or use.name in upgrade.old.patches
            broken = _has(upgrade.old, before) is True and (not own or _owner(before) is not None)
        else:
            broken = use.mode != "write" and _surely_missing(upgrade, use)
        if broken and not _on_a_subclass(upgrade.new, use):
            yield _finding(upgrade, use, before)


def _classes(base: Value) -> list[Class]:
    """Where a lookup on the value searches."""
    if isinstance(base, Super):
        return base.cls.mro[base.cls.mro.index(base.after) + 1 :]
    cls = base.cls if isinstance(base, (Instance, Subclass)) else base
    return cls.mro if isinstance(cls, Class) else []


def _has(usage: Usage, use: Access) -> bool | None:
    answers = [_option_has(usage, base, use) for base in options(use.base)]
    return True if True in answers else None if None in answers or not answers else False


def _option_has(usage: Usage, base: Value, use: Access) -> bool | None:
    name = use.name
    if isinstance(base, Container):
        return hasattr(getattr(builtins, base.type), name) if hasattr(builtins, base.type) else None
    if isinstance(base, Module):
        patch = usage.injects([base], name)
        return True if patch and not _precedes(use, patch.place) else base.has(name)
    classes = _classes(base)
    if any(name in cls.names if isinstance(base, Super) else _provides(cls, use) for cls in classes):
        return True
    if (patch := usage.injects(classes, name)) and not _precedes(use, patch.place):
        return True
    if not classes or not classes[0].resolved or any("__getattr__" in cls.names for cls in classes):
        return None
    inits = [(cls, init) for cls in classes if not cls.module.in_plugin and (init := cls.method("__init__"))]
    helpers = (function for cls, init in inits for function in usage.liveness.constructors(cls, init) or ())
    return any(name in function.node.stores for function in helpers if not function.owner)


def _provides(cls: Class, use: Access) -> bool:
    """The plugin's own assignment is no help to an earlier read, in the only method that has one."""
    function = use.place.unit.scope
    if use.mode == "write" or not cls.module.in_plugin or cls.setters(use.name) != [function]:
        return cls.defines(use.name)
    assert isinstance(function, Function)
    if cls.record_options is not None or not all(each.declared_only for each in cls.names.get(use.name, ())):
        return True
    stores = function.scope.stores.get(use.name) if function.scope.names else None
    return not stores or any(getattr(each.node, "line", 0) < use.place.line for each in stores)


def _precedes(use: Access, patch: Place) -> bool:
    """Whether the read comes before the plugin's own assignment, as when it saves the original."""
    return use.place.unit is patch.unit and use.place.line <= patch.line


def _owner(use: Access) -> Module | Class | None:
    for base in options(use.base):
        if isinstance(base, Module):
            return base
        for cls in _classes(base):
            if cls.defines(use.name) and not cls.module.in_plugin:
                return cls
    return None


def _surely_missing(upgrade: Upgrade, use: Access) -> bool:
    """With no working lookup to compare with, nothing that source cannot see may supply the name."""
    program = upgrade.new.program
    for base in options(use.base):
        if isinstance(base, Module):
            continue
        classes = _classes(base)
        if not classes or use.name in program.assigned_attributes:
            return False
        nearest = classes[0]
        if not nearest.closed and not (
            nearest.foreign_bases <= {"Module", "ABC", "Generic", "Protocol"}
            and use.name not in TORCH_MEMBERS
        ):
            return False
        if isinstance(base, (Instance, Subclass)) and (
            any(program.search.matching(use.name, r"(?<!self)\.", " = "))
            or any(cls.defines(use.name) for cls in upgrade.new.classes)
            or (nearest.module.in_plugin and nearest not in upgrade.new.concrete)
        ):
            return False
    return True


def _on_a_subclass(usage: Usage, use: Access) -> bool:
    """Whether the value is declared as a base class, and one of its subclasses has the member."""
    scope = use.place.unit.scope
    own = (
        isinstance(scope, Function)
        and scope.receiver in ("self", "cls")
        and is_name(use.through, scope.receiver)
    )
    return any(
        usage.program.subclass_defines(base.cls, use.name)
        for base in options(use.base)
        if isinstance(base, Subclass) or (isinstance(base, Instance) and not base.exact)
        if not own or base.cls.module.in_plugin
    )


def _finding(upgrade: Upgrade, use: Access, before: Access | None) -> Finding:
    base, name = options(use.base)[0], use.name
    if isinstance(base, Container):
        was = f", not a {before.base.type}," if before and isinstance(before.base, Container) else ""
        message = f"`{Target.parse(str(use.origin)).path}` is a {base.type}{was} and has no `{name}`."
        return upgrade.finding("behaviour", use.place, str(use.origin), name, message, now=base.type)
    if isinstance(base, Module):
        move = upgrade.moves.move(base.name, name)
        now = move.to and Target.parse(move.to).dotted
        if upgrade.old and f"{base.name}.{name}" in upgrade.old.program.vllm:
            message = f"The module `{base.name}.{name}` does not exist."
            return upgrade.finding("module-missing", use.place, f"{base.name}.{name}", None, message, now=now)
        message = f"The module `{base.name}` has no `{name}`."
        return upgrade.finding(
            "attribute-missing", use.place, base.name, name, message, now=now, moves=(move,)
        )
    upstream = [cls for cls in _classes(base) if not cls.module.in_plugin] or _classes(base)
    was_in = before and _owner(before)
    cls = next((cls for cls in upstream if was_in and cls.name == was_in.name), upstream[0])
    guess = None
    if isinstance(was_in, Class):
        guess = closest(name, (n for n in cls.defined_names() if not was_in.owner_of(n)))
    effect = ", so setting it has no effect" if use.mode == "write" else ""
    return upgrade.finding(
        "attribute-missing",
        use.place,
        cls.target,
        name,
        f"`{short(cls)}` has no `{name}`{effect}.",
        now=guess and f"{Target.parse(cls.target).dotted}.{guess}",
        fatal=use.mode != "write" and upgrade.new.on_every_launch(use.place),
    )
