"""The value that a type annotation describes."""

from __future__ import annotations

from functools import cache

from ascend_compat.check.scopes import Scope
from ascend_compat.check.summary import Node, parse_annotation, spelling
from ascend_compat.check.values import NONE, Container, Instance, Subclass, Value, join, options

_WRAPPERS = {"Annotated", "ClassVar", "Final", "InitVar", "Required", "NotRequired", "SkipValidation"}
_CONTAINERS = {
    **{
        name: name.lower()
        for name in ("list", "List", "set", "Set", "frozenset", "tuple", "Tuple", "dict", "Dict")
    },
    **dict.fromkeys(
        ("Sequence", "Iterable", "Iterator", "Collection", "deque", "MutableSequence"), "iterable"
    ),
    **dict.fromkeys(("Mapping", "MutableMapping", "defaultdict", "OrderedDict"), "mapping"),
}
_parse = cache(parse_annotation)


def annotated(text: str, scope: Scope) -> Value:
    module = scope.module
    if scope.enclosing is not module:
        return described(_parse(text), scope)
    if (value := module.annotations.get(text)) is None:
        value = module.annotations[text] = described(_parse(text), module)
    return value


def described(node: Node, scope: Scope, depth: int = 0) -> Value:
    if depth > 8:  # a recursive alias
        return None
    depth += 1
    if node[0] == "const":
        return described(_parse(node[1]), scope, depth) if isinstance(node[1], str) else NONE
    if node[0] == "cmp":
        return join([described(side, scope, depth) for side in node[2:]])
    name = spelling(node)
    if node[0] != "item":
        return Container(_CONTAINERS[name]) if name in _CONTAINERS else _named(node, scope, depth)
    args = node[2][2] if node[2][0] == "seq" else (node[2],)
    if not args:
        return None
    if name in _WRAPPERS:
        return described(args[0], scope, depth)
    if name in ("Optional", "Union"):
        return join([described(arg, scope, depth) for arg in args] + [NONE] * (name == "Optional"))
    if name in ("type", "Type"):
        instances = options(described(args[0], scope, depth))
        return join([Subclass(option.cls) for option in instances if isinstance(option, Instance)])
    kind = _CONTAINERS.get(name)
    if kind == "tuple" and args[-1] != ("const", ...):
        return Container(kind, items=tuple(described(arg, scope, depth) for arg in args))
    if kind:
        return Container(kind, described(args[-1 if kind in ("dict", "mapping") else 0], scope, depth))
    return _named(node[1], scope, depth)


def _named(node: Node, scope: Scope, depth: int) -> Value:
    """An instance of the class that a name stands for, through imports, aliases and type variables."""
    world = scope.module.world
    if node[0] == "name" and (alias := world.alias(scope.module, node[1])):
        home, value = alias
        if value[0] == "call" and spelling(value) == "TypeVar":
            value = next((bound for key, bound, _ in value[3] if key == "bound"), ("other", ()))
        return described(value, home, depth)
    if node[0] not in ("name", "attr"):
        return None
    # A field is often named like its type's module or like a builtin, so skip the class's own names.
    return world.instance_of(world.evaluator.value(node, scope.enclosing))
