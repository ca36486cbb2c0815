"""What calls into the standard library give: containers, casts, and the usual feature tests."""

from __future__ import annotations

from packaging.version import InvalidVersion, Version

from ascend_compat.check.infer.annotations import described
from ascend_compat.check.infer.definitions import Class, Function, Instance, Method, Subclass, Super
from ascend_compat.check.infer.scopes import Module, Scope
from ascend_compat.check.infer.values import Const, Container, Value, element, join, settled, single
from ascend_compat.check.syntax import nodes
from ascend_compat.check.syntax.nodes import Expr

METHODS = {"get", "pop", "popleft", "setdefault", "values", "items", "keys", "copy", "startswith"}
_IDENTITIES = {
    "copy.copy",
    "copy.deepcopy",
    "dataclasses.replace",
    "staticmethod",
    "classmethod",
    "weakref.proxy",
}
_COLLECTORS: dict[str, nodes.Collection] = {
    "list": "list",
    "sorted": "list",
    "set": "set",
    "tuple": "tuple",
    "reversed": "iterable",
    "iter": "iterable",
}
_WITH_ARGUMENTS = {
    *("typing.cast", "typing_extensions.cast"),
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


def method(base: Value, name: str, node: nodes.Call, scope: Scope) -> Value:
    if isinstance(base, Const) and base.probed:
        match name, base.value, node.args:
            case "startswith", str(text), [nodes.Constant(value=start)]:
                return Const(text.startswith(str(start)), probed=True)
        return base if name == "keys" else None
    if not isinstance(base, Container):
        return None
    if name == "values":
        return Container("iterable", base.element)
    if name == "items":
        return Container("iterable", Container("tuple", items=(None, base.element)))
    return base if name == "copy" else None if name == "keys" else join([base.element, None])


def function(name: str, node: nodes.Call, scope: Scope) -> Value:
    args, program = node.args, scope.module.program
    evaluate = program.value
    if name == "super":
        return _super(args, scope)
    if name == "dict" and not args:
        return Container("dict", keys=tuple(node.named))
    if name == "zip":
        return Container(
            "iterable", Container("tuple", items=tuple(element(evaluate(a, scope)) for a in args))
        )
    if name not in _WITH_ARGUMENTS or not args:
        return None
    subject, *rest = args
    if name.endswith(".cast"):
        return described(subject, scope) if len(rest) == 1 else None
    first = evaluate(subject, scope)
    if name in _IDENTITIES:
        return first
    if name in ("getattr", "hasattr") and rest:
        return _member(scope, name, first, *(evaluate(arg, scope) for arg in rest))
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
            signature = first.constructor.signature
        return signature and Const(tuple(param.name for param in signature.params), probed=True)
    asks_class = name == "inspect.isclass" or (name == "isinstance" and rest == [nodes.Name("type")])
    if asks_class and isinstance(first, (Class, Function)):
        return Const(isinstance(first, Class), probed=True)
    return None


def _super(args: tuple[Expr, ...], scope: Scope) -> Value:
    if len(args) == 2:
        after, receiver = (single(scope.module.program.value(arg, scope)) for arg in args)
        if (
            isinstance(after, Class)
            and isinstance(receiver, (Instance, Subclass))
            and after in receiver.cls.mro
        ):
            return Super(receiver.cls, after)
    elif isinstance(scope.owner, Class):
        return Super(scope.owner, scope.owner)
    return None


def _member(scope: Scope, test: str, base: Value, asked: Value, *defaults: Value) -> Value:
    """`getattr` and `hasattr`. Absence is decided for modules and classes; an instance may gain anything."""
    program, base = scope.module.program, single(base)
    if not isinstance(asked, Const) or not isinstance(name := asked.value, str):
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
    for default in defaults if present is False else ():
        return Const(default.value, probed=True) if isinstance(default, Const) else default
    value = program.attribute(base, name)
    return value if present or not defaults else join([value, None])


def _of_constant(name: str, constant: Const, scope: Scope) -> Value:
    program, value = scope.module.program, constant.value
    if name == "bool":
        return Const(bool(value), constant.probed)
    if isinstance(value, tuple):  # the names of a signature or of a dataclass
        return Const(len(value), probed=True) if name == "len" else constant if name in _COLLECTORS else None
    if not isinstance(value, str):
        return None
    if name == "importlib.import_module":
        return program.load(value)
    if name == "importlib.util.find_spec" and program.vllm.owns(value):
        return program.load(value) or Const(None, probed=True)
    if name == "importlib.metadata.version" and value == program.vllm.package:
        return program.imported(value, "__version__")
    if name.startswith("packaging."):
        try:
            return Const(Version(value), constant.probed)
        except InvalidVersion:
            return None
    return None
