"""The plugin skips a constructor of vLLM's, and inherited code reads an attribute that it sets."""

from __future__ import annotations

from collections.abc import Iterator

from ascend_compat.check.definitions import Class, Function
from ascend_compat.check.finding import Finding
from ascend_compat.check.side import Side
from ascend_compat.check.summary import descend, spelling
from ascend_compat.check.upgrade import Upgrade, short

Unset = dict[str, tuple[Function, Function]]  # attribute -> the method that would set it, and a reader


def find(upgrade: Upgrade) -> Iterator[Finding]:
    earlier = {cls.target: (cls, init) for cls, init in _classes(upgrade.old)} if upgrade.old else {}
    reported: set[tuple[Class, str]] = set()
    for cls, init in _classes(upgrade.new):
        unset = _unset(upgrade.new, cls, init)
        before = earlier.get(cls.target)
        known = _unset(upgrade.old, *before) if unset and before and upgrade.old else {}
        for name, (setter, reader) in unset.items():
            override = cls.resolve_method(setter.name)
            code = override if override and override.module.in_plugin else init
            inherited = any((base, name) in reported for base in cls.mro)
            if name not in known and setter.owner and code.module.in_plugin and not inherited:
                reported.add((cls, name))
                yield upgrade.finding(
                    "init-attribute",
                    upgrade.new.place_of(code),
                    setter.owner.target,
                    name,
                    f"`{short(code)}` skips vLLM's `{short(setter)}`, which sets `{name}`, "
                    f"and `{short(reader)}` reads it.",
                    replacement=cls.target,
                )


def _classes(side: Side) -> Iterator[tuple[Class, Function]]:
    """The plugin's classes, bases first, and those whose constructor it patches, with the constructor."""
    for cls in sorted(side.concrete, key=lambda cls: len(cls.mro)):
        if cls.resolved and (init := cls.resolve_method("__init__")):
            yield cls, init
    for patch in side.patches.get("__init__", ()):
        owner, code = patch.owner, patch.value
        if isinstance(owner, Class) and isinstance(code, Function) and not owner.module.in_plugin:
            yield owner, code


def _unset(side: Side, cls: Class, init: Function) -> Unset:
    chain = side.liveness.constructors(cls, init)
    if not chain or _copies_an_instance(init):
        return {}
    methods = [method for base in cls.upstream for method in base.methods() if method.node.stores]
    skipped = [method for method in methods if method.name == "__init__" and method not in chain]
    helpers = {name for method in skipped for name in method.attributes_used}
    own = {name for base in cls.mro if base.module.in_plugin for name in base.names} - {"__init__"}
    skipped += [method for method in methods if method.name in helpers or method.name in own]
    # What a constructor, its helpers or the plugin sets is there. A later step of vLLM's may never run.
    steps = {name for function in chain for name in function.attributes_used}
    provided = {name for function in chain for name in function.assigns}
    provided |= {
        n for base in cls.mro for n, bindings in base.names.items() if not bindings[-1].declared_only
    }
    if all(provided.issuperset(method.node.stores) for method in skipped):
        return {}
    running = side.liveness.running(cls, init)
    unset: dict[str, Function] = {}
    for setter in [method for method in skipped if method not in running]:
        for name in setter.assigns - provided:
            others = [f for f in running if name in f.node.stores and name in f.assigns]
            if setter.name == "__init__":
                others = [f for f in others if f.module.in_plugin or f.name in steps]
            if not others and not side.injects(cls.mro, name):
                unset.setdefault(name, setter)
    found: Unset = {}
    for reader in running:
        if not unset.keys().isdisjoint(reader.attributes_used) and side.liveness.is_entered(reader, running):
            found |= {
                name: (unset[name], reader) for name in sorted(_needs(reader) & unset.keys() - found.keys())
            }
    return found


def _copies_an_instance(init: Function) -> bool:
    """`self.__dict__.update(other.__dict__)` takes over all that another instance's constructor set."""
    updates = (node for node in init.calls if spelling(node) == "update" and node[1][0] == "attr")
    return any([*map(spelling, (node[1][1], *node[2]))] == ["__dict__", "__dict__"] for node in updates)


def _assigned(function: Function) -> dict[str, int]:
    """The attributes that a method gives a value, not just a type, each with its first line."""
    found: dict[str, int] = {}
    for node in descend(function.body):
        for target in descend(node[1]) if node[0] == "assign" and len(node) == 5 and node[2] else ():
            if target[:2] == ("attr", ("name", function.receiver)) and target[2] in function.node.stores:
                line: int = target[3]
                found[target[2]] = min(line, found.get(target[2], line))
    return found


def _needs(function: Function) -> set[str]:
    """The attributes that a method reads before it sets them, without asking whether they are there."""
    assigned = _assigned(function)
    mine = (node for node in descend(function.body) if node[:2] == ("attr", ("name", function.receiver)))
    read = {
        name for _, _, name, line in mine if name not in function.node.stores or line < assigned.get(name, 0)
    }
    tests = [
        node[2] for node in function.calls if spelling(node) in ("hasattr", "getattr") and len(node[2]) > 1
    ]
    return read - {args[1][1] for args in tests if args[1][0] == "const"}
