"""The value that a type annotation describes."""

from __future__ import annotations

from functools import cache

from ascend_compat.check.infer.definitions import Instance, Subclass, instance_of
from ascend_compat.check.infer.scopes import Scope
from ascend_compat.check.infer.values import NONE, Container, Value, join, options
from ascend_compat.check.syntax import nodes
from ascend_compat.check.syntax.nodes import OPAQUE, Expr, spelling
from ascend_compat.check.syntax.reduce import reduce_annotation

_WRAPPERS = {"Annotated", "ClassVar", "Final", "InitVar", "Required", "NotRequired", "SkipValidation"}
_SPELLINGS: dict[nodes.Collection, str] = {
    "list": "list List",
    "set": "set Set",
    "frozenset": "frozenset",
    "tuple": "tuple Tuple",
    "dict": "dict Dict",
    "iterable": "Sequence Iterable Iterator Collection deque MutableSequence",
    "mapping": "Mapping MutableMapping defaultdict OrderedDict",
}
_CONTAINERS = {name: kind for kind, names in _SPELLINGS.items() for name in names.split()}
_DEEPEST = 8  # an alias may be recursive
_parse = cache(reduce_annotation)


def annotated(text: str, scope: Scope) -> Value:
    module = scope.module
    if scope.enclosing is not module:
        return described(_parse(text), scope)
    if (value := module.annotations.get(text)) is None:
        value = module.annotations[text] = described(_parse(text), module)
    return value


def described(node: Expr, scope: Scope, depth: int = 0) -> Value:
    if depth > _DEEPEST:
        return None
    depth += 1
    if type(node) is nodes.Constant:
        return described(_parse(node.value), scope, depth) if isinstance(node.value, str) else NONE
    if type(node) is nodes.Binary:
        return join([described(side, scope, depth) for side in (node.left, node.right)])
    name = spelling(node)
    if type(node) is not nodes.Subscript:
        return Container(_CONTAINERS[name]) if name in _CONTAINERS else _named(node, scope, depth)
    args = node.index.items if type(node.index) is nodes.Display else (node.index,)
    if not args:
        return None
    first, last = args[0], args[-1]
    if name in _WRAPPERS:
        return described(first, scope, depth)
    if name in ("Optional", "Union"):
        return join([described(arg, scope, depth) for arg in args] + [NONE] * (name == "Optional"))
    if name in ("type", "Type"):
        instances = options(described(first, scope, depth))
        return join([Subclass(option.cls) for option in instances if isinstance(option, Instance)])
    kind = _CONTAINERS.get(name)
    if kind == "tuple" and last != OPAQUE:  # which is what `...` is reduced to
        return Container(kind, items=tuple(described(arg, scope, depth) for arg in args))
    if kind:
        return Container(kind, described(last if kind in ("dict", "mapping") else first, scope, depth))
    return _named(node.base, scope, depth)


def _named(node: Expr, scope: Scope, depth: int) -> Value:
    """An instance of the class that a name stands for, through imports, aliases and type variables."""
    program = scope.module.program
    if type(node) is nodes.Name and (alias := program.alias(scope.module, node.id)):
        home, value = alias
        if type(value) is nodes.Call and spelling(value) == "TypeVar":
            value = value.named.get("bound", OPAQUE)
        return described(value, home, depth)
    if not isinstance(node, (nodes.Name, nodes.Attribute)):
        return None
    # A field is often named like its type's module or like a builtin, so skip the class's own names.
    return instance_of(program.value(node, scope.enclosing))
