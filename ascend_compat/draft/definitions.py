"""Looks at one definition in a tree."""

from __future__ import annotations

import ast
import warnings
from functools import lru_cache
from pathlib import Path

from ascend_compat.declare.target import Target
from ascend_compat.resolve.locate import module_file, read_text

_Function = (ast.FunctionDef, ast.AsyncFunctionDef)


@lru_cache(maxsize=16)
def _parse(text: str) -> ast.Module | None:
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            return ast.parse(text)
    except (SyntaxError, ValueError):
        return None  # `check` has named the file


def _text(tree: Path, target: str) -> str | None:
    file = module_file(tree, Target.parse(target).module)
    return read_text(file) if file else None


def definition(tree: Path, target: str) -> ast.AST | None:
    text = _text(tree, target)
    node: ast.AST | None = None if text is None else _parse(text)
    for name in Target.parse(target).parts:
        node = members(node).get(name)
    return node


def is_function(tree: Path, target: str) -> bool:
    return isinstance(definition(tree, target), _Function)


def members(node: ast.AST | None) -> dict[str, ast.stmt]:
    found: dict[str, ast.stmt] = {}
    for inner in node.body if isinstance(node, (ast.Module, ast.ClassDef)) else ():
        if isinstance(inner, (*_Function, ast.ClassDef)):
            found[inner.name] = inner
        elif isinstance(inner, (ast.Assign, ast.AnnAssign)):
            targets = inner.targets if isinstance(inner, ast.Assign) else [inner.target]
            found.update({target.id: inner for target in targets if isinstance(target, ast.Name)})
    return found


def lines(tree: Path, target: str) -> list[str]:
    """The definition's lines of code, stripped."""
    node = definition(tree, target)
    span = (
        slice(node.lineno - 1, node.end_lineno) if isinstance(node, ast.stmt) else slice(None if node else 0)
    )
    stripped = (line.strip() for line in (_text(tree, target) or "").split("\n")[span])
    return [line for line in stripped if line and not line.startswith("#")]


def signature(tree: Path, target: str) -> str | None:
    """A function's parameters, a class's constructor or fields, or a name's value."""
    node = definition(tree, target)
    if isinstance(node, ast.ClassDef):
        if "__init__" not in members(node):
            fields = (ast.unparse(inner) for inner in node.body if isinstance(inner, ast.AnnAssign))
            return "; ".join([f"class ({', '.join(map(ast.unparse, node.bases))})", *fields])
        node = members(node)["__init__"]
    if isinstance(node, _Function):
        return f"({ast.unparse(node.args)})" + (f" -> {ast.unparse(node.returns)}" if node.returns else "")
    return ast.unparse(node) if isinstance(node, ast.stmt) else None


def _arguments(signature: str) -> ast.arguments | None:
    function = members(_parse(f"def f{signature}: ...")).get("f")
    return function.args if isinstance(function, _Function) else None


def positional(signature: str) -> list[str]:
    """The parameters that can be passed by position, without the receiver."""
    spec = _arguments(signature)
    named = [*spec.posonlyargs, *spec.args] if spec else []
    return [each.arg for each in named if each.arg not in ("self", "cls")]


def default(signature: str, name: str) -> ast.Constant | None:
    """A parameter's default, if that is a plain value."""
    if not (spec := _arguments(signature)):
        return None
    defaults = [
        *zip(reversed([*spec.posonlyargs, *spec.args]), reversed(spec.defaults), strict=False),
        *zip(spec.kwonlyargs, spec.kw_defaults, strict=True),
    ]
    return next((_plain(value) for each, value in defaults if each.arg == name), None)


def initial_value(tree: Path, cls: str, name: str) -> ast.Constant | None:
    """The plain value that a constructor gives an attribute, once and under no condition."""
    init = definition(tree, f"{cls}.__init__")
    if not isinstance(init, _Function):
        return None
    uses = [node for node in ast.walk(init) if isinstance(node, ast.Attribute) and node.attr == name]
    for node in init.body if len(uses) == 1 else ():
        match node:
            case ast.Assign(targets=[target], value=value) | ast.AnnAssign(target=target, value=value):
                if target in uses:
                    return _plain(value)
    return None


def _plain(node: ast.expr | None) -> ast.Constant | None:
    return node if isinstance(node, ast.Constant) and node.value is not Ellipsis else None


def same_module(old: Path, before: str, new: Path, after: str) -> bool:
    """Whether two modules define something, and differ only in their imports."""

    def code(node: ast.AST | None) -> list[str]:
        body = node.body if isinstance(node, ast.Module) else []
        return [ast.dump(each) for each in body if not isinstance(each, (ast.Import, ast.ImportFrom))]

    was = definition(old, before)
    return bool(members(was)) and code(was) == code(definition(new, after))
