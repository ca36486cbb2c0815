"""Sorts types into a few forms. Code that handles one value of a form can mostly handle any other."""

from __future__ import annotations

from ascend_compat.check.infer.annotations import described
from ascend_compat.check.infer.definitions import Class, Instance
from ascend_compat.check.infer.scopes import Binding, Scope
from ascend_compat.check.infer.values import Container, External, Value
from ascend_compat.check.syntax import nodes
from ascend_compat.check.syntax.nodes import Expr, spelling
from ascend_compat.check.syntax.reduce import reduce_annotation

#: Empty if source does not show the type. None, which turns a thing off, is no form.
Forms = frozenset[str]
_UNKNOWN = "unknown"
_BY_NAME = {"int": "a number", "float": "a number", "bool": "a number", "str": "a string"}
_BY_NAME |= {"Tensor": "a tensor", "ndarray": "an array"}
_CONTAINERS = {"dict": "a mapping", "mapping": "a mapping", "set": "a set", "frozenset": "a set"}
_MAKERS = {"zeros", "ones", "empty", "full", "arange", "tensor", "array"}
_LIBRARIES = {"torch": "a tensor", "numpy": "an array"}


def of_annotation(text: str | None, scope: Scope) -> Forms:
    return _known(_of_type(reduce_annotation(text), scope)) if text else Forms()


def of_member(cls: Class, name: str) -> Forms:
    """Go by the annotation if there is one, and else by every value that the class assigns."""
    if method := cls.method(name):
        return of_annotation(method.node.returns, cls.module) if method.is_property else Forms()
    bindings: list[tuple[Binding, Scope]] = [(each, cls) for each in cls.names.get(name, ())]
    for scope in (setter.scope for setter in cls.setters(name)):
        bindings += [(each, scope) for each in (scope.stores.get(name, ()) if scope.names else ())]
    for binding, _ in bindings:
        if binding.annotation:
            return of_annotation(binding.annotation, cls.module)
    return _known({form for binding, scope in bindings for form in _of_assigned(binding, scope)})


def _known(forms: set[str]) -> Forms:
    return Forms() if _UNKNOWN in forms else Forms(forms)


def _of_type(node: Expr, scope: Scope) -> set[str]:
    match node:
        case nodes.Constant(value=str(text)):
            return _of_type(reduce_annotation(text), scope)
        case nodes.Constant(value=None):
            return set()
        case nodes.Binary(left=left, right=right):
            return _of_type(left, scope) | _of_type(right, scope)
        case nodes.Subscript(index=index) if spelling(node) in ("Optional", "Union"):
            items = index.items if type(index) is nodes.Display else (index,)
            return {form for item in items for form in _of_type(item, scope)}
    return {_BY_NAME.get(spelling(node)) or _of_value(described(node, scope))}


def _of_assigned(binding: Binding, scope: Scope) -> set[str]:
    statement, assigned = binding.node, binding.assigned
    if type(statement) is not nodes.Assign or type(statement.targets[0]) is nodes.Display:
        return {_UNKNOWN}
    match assigned:
        case nodes.Constant(value=None):
            return set()
        case nodes.Constant(value=value):
            return {_BY_NAME[type(value).__name__]}
        case nodes.Name(id=name) if scope.is_function and (annotation := scope.annotation_of(name)):
            return _of_type(reduce_annotation(annotation), scope.module)
        case nodes.Call(callee=callee) if spelling(callee) in _MAKERS:
            maker = scope.module.program.value(callee, scope)
            library = maker.name.partition(".")[0] if isinstance(maker, External) else ""
            return {_LIBRARIES.get(library, _UNKNOWN)}
    return {_of_value(binding.value())}


def _of_value(value: Value) -> str:
    if isinstance(value, Container):
        return _CONTAINERS.get(value.type, "a sequence")
    if not isinstance(value, Instance) or value.cls.owner_of("__iter__"):
        return _UNKNOWN
    # A class with a base from elsewhere may be a tuple, a string or a dict as well.
    return "an object" if value.cls.foreign_bases <= {"ABC", "Generic", "Module"} else _UNKNOWN
