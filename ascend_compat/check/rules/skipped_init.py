"""The plugin skips a constructor of vLLM's, and inherited code reads an attribute that it sets."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from ascend_compat.check.compare.upgrade import Upgrade, short
from ascend_compat.check.finding import Finding
from ascend_compat.check.infer.definitions import Class, Function
from ascend_compat.check.syntax import nodes
from ascend_compat.check.syntax.nodes import descend, is_name, spelling, text_of
from ascend_compat.check.usage.usage import Usage


class _Gap(NamedTuple):
    setter: Function  # which would set the attribute, and does not run
    reader: Function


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


def _classes(usage: Usage) -> Iterator[tuple[Class, Function]]:
    """The plugin's classes, bases first, and those whose constructor it patches, with the constructor."""
    for cls in sorted(usage.concrete, key=lambda cls: len(cls.mro)):
        if cls.resolved and (init := cls.resolve_method("__init__")):
            yield cls, init
    for patch in usage.patches.get("__init__", ()):
        owner, code = patch.owner, patch.value
        if isinstance(owner, Class) and isinstance(code, Function) and not owner.module.in_plugin:
            yield owner, code


def _unset(usage: Usage, cls: Class, init: Function) -> dict[str, _Gap]:
    chain = usage.liveness.constructors(cls, init)
    if not chain or _copies_an_instance(init):
        return {}
    methods = [method for base in cls.upstream for method in base.methods()]
    skipped = [each for each in methods if each.name == "__init__" and each not in chain and each.node.stores]
    helpers = {name for method in skipped for name in method.attributes_used}
    own = {name for base in cls.mro if base.module.in_plugin for name in base.names} - {"__init__"}
    skipped += [each for each in methods if (each.name in helpers or each.name in own) and each.node.stores]
    # What a constructor, its helpers or the plugin sets is there. A later step of vLLM's may never run.
    steps = {name for function in chain for name in function.attributes_used}
    provided = {name for function in chain for name in function.assigns}
    provided |= {
        n for base in cls.mro for n, bindings in base.names.items() if not bindings[-1].declared_only
    }
    if all(provided.issuperset(method.node.stores) for method in skipped):
        return {}
    running = usage.liveness.running(cls, init)
    unset: dict[str, Function] = {}
    for setter in [method for method in skipped if method not in running]:
        for name in setter.assigns - provided:
            others = [f for f in running if name in f.node.stores and name in f.assigns]
            if setter.name == "__init__":
                others = [f for f in others if f.module.in_plugin or f.name in steps]
            if not others and not usage.injects(cls.mro, name):
                unset.setdefault(name, setter)
    found: dict[str, _Gap] = {}
    for reader in running:
        if not unset.keys().isdisjoint(reader.attributes_used) and usage.liveness.is_entered(reader, running):
            found |= {
                name: _Gap(unset[name], reader)
                for name in sorted(_needs(reader) & unset.keys() - found.keys())
            }
    return found


def _copies_an_instance(init: Function) -> bool:
    """`self.__dict__.update(other.__dict__)` takes over all that another instance's constructor set."""
    updates = (
        (call.receiver, *call.args) for call in init.calls if spelling(call) == "update" and call.receiver
    )
    return any([*map(spelling, sides)] == ["__dict__", "__dict__"] for sides in updates)


def _own_attributes(found: list[nodes.Node], function: Function) -> list[nodes.Attribute]:
    return [node for node in found if type(node) is nodes.Attribute and is_name(node.base, function.receiver)]


def _needs(function: Function) -> set[str]:
    """The attributes that a method reads before it sets them, without asking whether they are there."""
    targets = [
        each
        for node in function.all_nodes
        if type(node) is nodes.Assign and node.value
        for each in node.targets
    ]
    first_set: dict[str, int] = {}
    for target in _own_attributes(descend(targets), function):
        first_set[target.name] = min(target.line, first_set.get(target.name, target.line))
    read = {
        node.name
        for node in _own_attributes(function.all_nodes, function)
        if node.name not in function.node.stores or node.line < first_set.get(node.name, 0)
    }
    tests = (call for call in function.calls if spelling(call) in ("hasattr", "getattr"))
    return read - {text_of(name) for call in tests for name in call.args[1:2]}
