"""The plugin skips a constructor of vLLM's, and inherited code reads an attribute that it sets."""

from __future__ import annotations

from collections.abc import Iterator

from ascend_compat.check.callers import runs_for
from ascend_compat.check.definitions import Class, Function
from ascend_compat.check.finding import Finding
from ascend_compat.check.side import Side
from ascend_compat.check.summary import descend, spelling
from ascend_compat.check.upgrade import Upgrade, short
from ascend_compat.check.values import Method, single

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
                    f"`{short(init)}` skips `{short(base)}.__init__`, which sets `{name}`, and `{short(reader)}` reads it.",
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


def _chain(cls: Class, init: Function) -> list[Function] | None:
    """The constructors that run; None if one of them hands `self` to a constructor that is not known."""
    chain = [init]
    for function in chain:
        for node in function.calls:
            if "init" not in spelling(node).lower() and node[2][:1] != (("name", function.receiver),):
                continue
            through = node[1][1] if node[1][0] == "attr" else node[1]
            callee = single(cls.module.world.evaluator.value(node[1], function.scope))
            if spelling(through) == "super" and spelling(node) == "__init__":
                named = through[2] and single(cls.module.world.evaluator.value(through[2][0], function.scope))
                after = named if isinstance(named, Class) else function.owner or cls
                callee = cls.resolve_method("__init__", after)
            elif (
                callee is None
                and "init" in spelling(node).lower()
                and node[2][:1] == (("name", function.receiver),)
            ):
                return None
            callee = callee.function if isinstance(callee, Method) else callee
            if isinstance(callee, Function) and callee not in chain:
                if callee.name == "__init__" or (
                    not callee.owner and node[2][:1] == (("name", function.receiver),)
                ):
                    chain.append(callee)
    return chain


def _unset(side: Side, cls: Class, init: Function) -> Unset:
    chain = _chain(cls, init)
    constructors = [method for base in cls.upstream if (method := base.method("__init__"))]
    skipped = [method for method in constructors if chain and method not in chain]
    if not chain or not skipped:
        return {}
    running = _running(side, cls, chain)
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


def _running(side: Side, cls: Class, chain: list[Function]) -> list[Function]:
    """The methods that can run on an instance: the public ones that someone names, and what they use."""
    methods: dict[str, list[Function]] = {}
    for base in cls.mro:
        for method in base.methods():
            patch = None if base.module.in_plugin else side.injects([base], method.name)
            if patch and isinstance(patch.value, Function):
                methods.setdefault(method.name, []).append(patch.value)
            elif (
                method.name != "__init__"
                and runs_for(cls, method)
                and (method in side.unit_of or not base.module.in_plugin)
            ):
                methods.setdefault(method.name, []).append(method)
    methods.pop("__init__", None)

    def called_from_outside(name: str) -> bool:
        if name in side.mentions or name in ("forward", "forward_oot", "__call__"):
            return True
        return not name.startswith("_") and any(
            side.world.vllm.matching(name, r"(?<!self)(?<!super\(\))\.{}\b")
        )

    running = chain + [
        method for name, each in methods.items() if called_from_outside(name) for method in each
    ]
    for function in running:
        running += [
            m
            for name in sorted(function.attributes_used & methods.keys())
            for m in methods[name]
            if m not in running
        ]
    return running


def _unguarded_reads(function: Function) -> set[str]:
    me = ("name", function.receiver)
    nodes = descend(function.body)
    read = {node[2] for node in nodes if node[0] == "attr" and node[1:2] == (me,)}
    tests = [
        node[2] for node in function.calls if spelling(node) in ("hasattr", "getattr") and len(node[2]) > 1
    ]
    return read - {args[1][1] for args in tests if args[1][0] == "const"}
