"""A member that the plugin reads, or sets for vLLM to read, is gone."""

from __future__ import annotations

import builtins
from collections.abc import Iterator

from ascend_compat.check.definitions import Class
from ascend_compat.check.finding import Finding
from ascend_compat.check.moves import closest
from ascend_compat.check.scopes import Module
from ascend_compat.check.side import Side
from ascend_compat.check.upgrade import Upgrade, short
from ascend_compat.check.uses import Access
from ascend_compat.check.values import Container, Instance, Subclass, Super, Value, options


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
        if broken and not _on_a_subclass(use):
            yield _finding(upgrade, use, before)


def _classes(base: Value) -> list[Class]:
    """Where a lookup on the value searches."""
    if isinstance(base, Super):
        return base.cls.mro[base.cls.mro.index(base.after) + 1 :]
    cls = base.cls if isinstance(base, (Instance, Subclass)) else base
    return cls.mro if isinstance(cls, Class) else []


def _has(side: Side, use: Access) -> bool | None:
    answers = [_option_has(side, base, use) for base in options(use.base)]
    return True if True in answers else None if None in answers or not answers else False


def _option_has(side: Side, base: Value, use: Access) -> bool | None:
    name = use.name
    if isinstance(base, Container):
        return hasattr(getattr(builtins, base.type), name) if hasattr(builtins, base.type) else None
    if isinstance(base, Module):
        patch = side.injects([base], name)
        return True if patch and not _precedes(use, patch.place) else base.has(name)
    classes = _classes(base)
    if any(name in cls.names if isinstance(base, Super) else cls.defines(name) for cls in classes):
        return True
    if (patch := side.injects(classes, name)) and not _precedes(use, patch.place):
        return True
    if not classes or not classes[0].resolved or any("__getattr__" in cls.names for cls in classes):
        return None
    inits = [(cls, init) for cls in classes if not cls.module.in_plugin and (init := cls.method("__init__"))]
    helpers = (function for cls, init in inits for function in side.liveness.constructors(cls, init) or ())
    return any(name in function.node.stores for function in helpers if not function.owner)


def _precedes(use: Access, patch: tuple[object, int, bool]) -> bool:
    """Whether the read comes before the plugin's own assignment, as when it saves the original."""
    return use.place.unit is patch[0] and use.place.line <= patch[1]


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
    world = upgrade.new.world
    for base in options(use.base):
        if isinstance(base, Module):
            continue
        classes = _classes(base)
        if not classes or use.name in world.assigned_attributes:
            return False
        if not classes[0].closed and not (
            classes[0].foreign_bases <= {"Module", "ABC", "Generic", "Protocol"} and use.name not in _TORCH
        ):
            return False
        if isinstance(base, (Instance, Subclass)) and (
            any(world.vllm.matching(use.name, r"(?<!self)\.", " = "))
            or any(use.name in cls.names or use.name in cls.setters for cls in upgrade.new.classes)
            or (classes[0].module.in_plugin and classes[0] not in upgrade.new.concrete)
        ):
            return False
    return True


def _on_a_subclass(use: Access) -> bool:
    """Whether the value is declared as a base class, and one of its subclasses has the member."""
    scope = use.place.unit.scope
    own = use.through == ("name", getattr(scope, "receiver", None)) and use.through[1] in ("self", "cls")
    return any(
        base.cls.module.world.subclass_defines(base.cls, use.name)
        for base in options(use.base)
        if isinstance(base, Subclass) or (isinstance(base, Instance) and not base.exact)
        if not own or base.cls.module.in_plugin
    )


def _finding(upgrade: Upgrade, use: Access, before: Access | None) -> Finding:
    base, name = options(use.base)[0], use.name
    if isinstance(base, Container):
        was = f", not a {before.base.type}," if before and isinstance(before.base, Container) else ""
        message = f"`{str(use.origin).rpartition(':')[2]}` is a {base.type}{was} and has no `{name}`."
        return upgrade.finding("behaviour", use.place, str(use.origin), name, message, now=base.type)
    if isinstance(base, Module):
        move = upgrade.moves.move(base.name, name)
        now = move.to and move.to.replace(":", ".")
        if upgrade.old and f"{base.name}.{name}" in upgrade.old.world.vllm:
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
        guess = closest(name, (n for n in (*cls.names, *cls.setters) if not was_in.owner_of(n)))
    effect = ", so setting it has no effect" if use.mode == "write" else ""
    return upgrade.finding(
        "attribute-missing",
        use.place,
        cls.target,
        name,
        f"`{short(cls)}` has no `{name}`{effect}.",
        now=guess and f"{cls.target.replace(':', '.')}.{guess}",
        fatal=use.mode != "write" and upgrade.new.on_every_launch(use.place),
    )


# What torch.nn.Module gives its subclasses.
_TORCH = frozenset(
    [
        "_apply",
        "_buffers",
        "_forward_hooks",
        "_forward_pre_hooks",
        "_modules",
        "_parameters",
        "add_module",
        "apply",
        "bfloat16",
        "buffers",
        "children",
        "compile",
        "cpu",
        "cuda",
        "double",
        "eval",
        "extra_repr",
        "float",
        "forward",
        "get_buffer",
        "get_parameter",
        "get_submodule",
        "half",
        "load_state_dict",
        "modules",
        "named_buffers",
        "named_children",
        "named_modules",
        "named_parameters",
        "npu",
        "parameters",
        "register_buffer",
        "register_forward_hook",
        "register_forward_pre_hook",
        "register_module",
        "register_parameter",
        "requires_grad_",
        "set_submodule",
        "state_dict",
        "to",
        "to_empty",
        "train",
        "training",
        "type",
        "zero_grad",
    ]
)
