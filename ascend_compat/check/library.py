"""What calls into the standard library give: containers, casts, and the usual feature tests."""

from __future__ import annotations

from packaging.version import InvalidVersion, Version

from ascend_compat.check.annotations import described
from ascend_compat.check.definitions import Class, Function
from ascend_compat.check.scopes import Module, Scope
from ascend_compat.check.summary import Node
from ascend_compat.check.values import (
    Const,
    Container,
    Instance,
    Method,
    Subclass,
    Super,
    Value,
    element,
    join,
    settled,
    single,
)

METHODS = {"get", "pop", "popleft", "setdefault", "values", "items", "keys", "copy", "startswith"}
_IDENTITIES = {
    "copy.copy",
    "copy.deepcopy",
    "dataclasses.replace",
    "staticmethod",
    "classmethod",
    "weakref.proxy",
}
_COLLECTORS = {
    "list": "list",
    "sorted": "list",
    "set": "set",
    "tuple": "tuple",
    "reversed": "iterable",
    "iter": "iterable",
}
_ONE_ARGUMENT = {
    *_IDENTITIES,
    *_COLLECTORS,
    *("next", "enumerate", "type", "bool", "len", "getattr", "hasattr", "isinstance", "inspect.isclass"),
    *(
        "inspect.signature",
        "importlib.import_module",
        "importlib.util.find_spec",
        "importlib.metadata.version",
    ),
    *("packaging.version.Version", "packaging.version.parse"),
}


def method(base: Value, name: str, node: Node, scope: Scope) -> Value:
    if isinstance(base, Const) and base.probed:
        if name == "startswith" and isinstance(base.value, str) and [arg[0] for arg in node[2]] == ["const"]:
            return Const(base.value.startswith(str(node[2][0][1])), probed=True)
        return base if name == "keys" else None
    if not isinstance(base, Container):
        return None
    if name == "values":
        return Container("iterable", base.element)
    if name == "items":
        return Container("iterable", Container("tuple", items=(None, base.element)))
    return base if name == "copy" else None if name == "keys" else join([base.element, None])


def function(name: str, node: Node, scope: Scope) -> Value:
    args, world = node[2], scope.module.world
    evaluate = world.evaluator.value
    if name == "super":
        return _super(args, scope)
    if name == "dict" and not args:
        return Container("dict", keys=tuple(key for key, _, _ in node[3] if key))
    if name == "zip":
        return Container(
            "iterable", Container("tuple", items=tuple(element(evaluate(a, scope)) for a in args))
        )
    if name in ("typing.cast", "typing_extensions.cast") and len(args) == 2:
        return described(args[0], scope)
    if name not in _ONE_ARGUMENT or not args:
        return None
    first = evaluate(args[0], scope)
    if name in _IDENTITIES:
        return first
    if name in ("getattr", "hasattr") and len(args) > 1:
        return _member(name, first, [evaluate(arg, scope) for arg in args[1:]], scope)
    if isinstance(first, Const):
        return _of_constant(name, first, scope)
    if name in _COLLECTORS:
        return Container(_COLLECTORS[name], element(first))
    if name == "next":
        return settled(element(first))
    if name == "enumerate":
        return Container("iterable", Container("tuple", items=(None, element(first))))
    if name == "type" and isinstance(first, Instance):
        return Subclass(first.cls)
    if name == "inspect.signature":
        signature = first.function.method_signature if isinstance(first, Method) else None
        if isinstance(first, Function):
            signature = first.signature
        elif isinstance(first, Class) and first.constructor:
            signature = first.constructor[1]
        return signature and Const(tuple(param.name for param in signature.params), probed=True)
    asks_class = name == "inspect.isclass" or (name == "isinstance" and args[1:] == (("name", "type"),))
    if asks_class and isinstance(first, (Class, Function)):
        return Const(isinstance(first, Class), probed=True)
    return None


def _super(args: Node, scope: Scope) -> Value:
    caller = scope.function
    if len(args) == 2:
        after, receiver = (single(scope.module.world.evaluator.value(arg, scope)) for arg in args)
        if (
            isinstance(after, Class)
            and isinstance(receiver, (Instance, Subclass))
            and after in receiver.cls.mro
        ):
            return Super(receiver.cls, after)
    elif caller and caller.owner:
        return Super(caller.owner, caller.owner)
    return None


def _member(test: str, base: Value, args: list[Value], scope: Scope) -> Value:
    """`getattr` and `hasattr`. Absence is decided for modules and classes; an instance may gain anything."""
    world, base = scope.module.world, single(base)
    if not isinstance(args[0], Const) or not isinstance(name := args[0].value, str):
        return None
    present: bool | None = None
    if isinstance(base, Module):
        present = base.has(name)
    elif isinstance(base, Class):
        present = any(name in cls.names for cls in base.mro) or (
            False if base.resolved and base.upstream else None
        )
        if present and all(b.declared_only for cls in base.mro for b in cls.names.get(name, ())):
            present = None
    elif isinstance(base, (Instance, Subclass, Super)):
        present = any(cls.defines(name) for cls in base.cls.upstream) or None
    if test == "hasattr":
        return None if present is None else Const(present, probed=True)
    if present is False and len(args) > 1:
        return Const(args[1].value, probed=True) if isinstance(args[1], Const) else args[1]
    value = world.evaluator.attribute(base, name)
    return value if present or len(args) == 1 else join([value, None])


def _of_constant(name: str, constant: Const, scope: Scope) -> Value:
    world, value = scope.module.world, constant.value
    if name == "bool":
        return Const(bool(value), constant.probed)
    if isinstance(value, tuple):  # the names of a signature or of a dataclass
        return Const(len(value), probed=True) if name == "len" else constant if name in _COLLECTORS else None
    if not isinstance(value, str):
        return None
    if name == "importlib.import_module":
        return world.load(value)
    if name == "importlib.util.find_spec" and world.vllm.owns(value):
        return world.load(value) or Const(None, probed=True)
    if name == "importlib.metadata.version" and value == world.vllm.package:
        return world.imported(value, "__version__")
    if name.startswith("packaging."):
        try:
            return Const(Version(value), constant.probed)
        except InvalidVersion:
            return None
    return None
