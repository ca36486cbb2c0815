"""The plugin skips a constructor of vLLM's, and inherited code reads an attribute that it sets."""

from __future__ import annotations

from collections.abc import Iterator

from ascend_compat.check.definitions import Class, Function
from ascend_compat.check.finding import Finding
from ascend_compat.check.side import Side
from ascend_compat.check.summary import descend, spelling
from ascend_compat.check.upgrade import Upgrade, short

Unset = dict[str, tuple[Class, Function]]  # attribute -> the class that would set it, and a reader


def find(upgrade: Upgrade) -> Iterator[Finding]:
    earlier = {cls.target: (cls, init) for cls, init in _constructors(upgrade.old)} if upgrade.old else {}
    for cls, init in _constructors(upgrade.new):
        unset = _unset(upgrade.new, cls, init)
        before = earlier.get(cls.target)
        known = _unset(upgrade.old, *before) if unset and before and upgrade.old else {}
        for name, (base, reader) in unset.items():
            if name not in known:
                yield upgrade.finding(
                    "init-attribute",
                    upgrade.new.place_of(init),
                    base.target,
                    name,
                    f"`{short(init)}` skips `{short(base)}.__init__`, which sets `{name}`, "
                    f"and `{short(reader)}` reads it.",
                    replacement=cls.target,
                )


def _constructors(side: Side) -> Iterator[tuple[Class, Function]]:
    """Classes whose constructor is the plugin's, by inheritance or by a patch."""
    for cls in side.concrete:
        init = cls.resolve_method("__init__")
        if init and init.module.in_plugin and cls.resolved:
            yield cls, init
    for patch in side.patches.get("__init__", ()):
        if (
            isinstance(patch.owner, Class)
            and isinstance(patch.value, Function)
            and not patch.owner.module.in_plugin
        ):
            yield patch.owner, patch.value


def _unset(side: Side, cls: Class, init: Function) -> Unset:
    chain = side.liveness.constructors(cls, init)
    constructors = [method for base in cls.upstream if (method := base.method("__init__"))]
    skipped = [method for method in constructors if chain and method not in chain]
    if not chain or not skipped:
        return {}
    running = side.liveness.running(cls, init)
    provided = {name for function in running for name in function.node.stores}
    provided |= {
        name for base in cls.mro for name, bs in base.names.items() if not all(b.declared_only for b in bs)
    }
    unset = {
        name: method.owner
        for method in reversed(skipped)
        for name in method.node.stores
        if method.owner and name not in provided and not side.injects(cls.mro, name)
    }
    found: Unset = {}
    for reader in running if unset else ():
        for name in sorted(_unguarded_reads(reader) & unset.keys()):
            found.setdefault(name, (unset[name], reader))
    return found


def _unguarded_reads(function: Function) -> set[str]:
    me = ("name", function.receiver)
    nodes = descend(function.body)
    read = {node[2] for node in nodes if node[0] == "attr" and node[1:2] == (me,)}
    tests = [
        node[2] for node in function.calls if spelling(node) in ("hasattr", "getattr") and len(node[2]) > 1
    ]
    return read - {args[1][1] for args in tests if args[1][0] == "const"}
