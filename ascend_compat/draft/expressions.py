"""Turns a short expression of vLLM's into a function of a shim, which imports what the expression names."""

from __future__ import annotations

import ast
import builtins
import copy
import re
from collections.abc import Callable, Collection

from ascend_compat.draft import definitions
from ascend_compat.draft.code import Function
from ascend_compat.draft.rewrite import Code, Found, Package

#: A longer expression is logic, which a shim would have to copy.
_MOST_NODES = 24
_WITH_OWN_NAMES = (ast.Lambda, ast.comprehension, ast.NamedExpr, ast.Await, ast.Yield, ast.YieldFrom)
_GENERIC = {"None", "Optional", "Union", "Any", "Sequence", "Iterable", "Mapping", "Callable"}


def as_function(name: str, found: Found | None, vllm: Package, given: Collection[str]) -> Function | None:
    """Return None unless the expression needs only the names `given`, and those that its module has."""
    if not found:
        return None
    nodes = [node for node in ast.walk(found.value) if not isinstance(node, ast.expr_context)]
    if len(nodes) > _MOST_NODES or any(isinstance(node, _WITH_OWN_NAMES) for node in nodes):
        return None
    names = sorted({node.id for node in nodes if isinstance(node, ast.Name)})
    imported = [each for each in names if each not in given and not hasattr(builtins, each)]
    imports = [
        definitions.import_of(each, found.module, vllm.texts.get(found.module, "")) for each in imported
    ]
    if None in imports:
        return None
    lines = [*sorted(filter(None, imports)), ""] if imports else []
    parameters = [each for each in names if each in given]
    return Function(name, parameters, [*lines, f"return {ast.unparse(found.value)}"])


def substituted(value: ast.expr, replacement: Callable[[ast.expr], ast.expr | None]) -> ast.expr:
    """Return a copy, in which each outermost node that `replacement` has an answer for is replaced."""

    class Substitution(ast.NodeTransformer):
        def visit(self, node: ast.AST) -> ast.AST:
            return (isinstance(node, ast.expr) and replacement(node)) or self.generic_visit(node)

    result = Substitution().visit(copy.deepcopy(value))
    assert isinstance(result, ast.expr)
    return result


def with_name(value: ast.expr, part: ast.expr, name: str) -> ast.expr:
    """Return a copy that has a name in the place of each `part`."""
    return substituted(value, lambda node: ast.Name(name) if is_same(node, part) else None)


def without_locals(value: ast.expr, code: Code) -> ast.expr:
    """Replace each variable that the function assigns just once by its value."""
    stores = [node.id for node in code.nodes() if isinstance(node, ast.Name) and type(node.ctx) is ast.Store]
    values = {
        target.id: assigned
        for target, assigned in definitions.assignments(code.node.body)
        if isinstance(target, ast.Name) and stores.count(target.id) == 1 and target.id not in code.parameters
    }
    return substituted(value, lambda node: values.get(node.id) if isinstance(node, ast.Name) else None)


def is_same(one: ast.AST, other: ast.AST) -> bool:
    return type(one) is type(other) and ast.unparse(one) == ast.unparse(other)


def last_name(value: ast.AST) -> str:
    """Return `c` for `c`, `a.b.c`, `a.b.c(...)` and `a.b.c[...]`."""
    while isinstance(value, (ast.Call, ast.Subscript)):
        value = value.func if isinstance(value, ast.Call) else value.value
    return value.attr if isinstance(value, ast.Attribute) else getattr(value, "id", "")


def path_from(name: str, value: ast.expr) -> str | None:
    """Return `a.b` if the value is `name.a.b`."""
    root, _, path = ast.unparse(value).partition(".")
    return path if root == name and all(map(str.isidentifier, path.split("."))) else None


def may_hold_the_same(annotation: str | None, other: str | None) -> bool:
    """Return False only if both annotations name classes, and none is in both."""
    one, two = (set(re.findall(r"\b[A-Z]\w+", each or "")) - _GENERIC for each in (annotation, other))
    return not (one and two) or not one.isdisjoint(two)
