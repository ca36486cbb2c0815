"""Looks at one definition in a tree."""

from __future__ import annotations

import ast
from collections.abc import Iterable, Iterator
from difflib import SequenceMatcher
from functools import lru_cache
from pathlib import Path

from ascend_compat.check.syntax.outline import parse_statement
from ascend_compat.declare.target import Target
from ascend_compat.resolve.locate import module_file, read_text
from ascend_compat.resolve.statements import source_of

FunctionNode = ast.FunctionDef | ast.AsyncFunctionDef
_ALIKE = 0.6  # the share of lines


@lru_cache(maxsize=128)
def parse(text: str) -> ast.Module | None:
    try:
        return ast.Module(parse_statement(text), [])
    except (SyntaxError, ValueError):
        return None  # `check` has named the file


def _text(tree: Path, target: str) -> str | None:
    """Return the same text that a probe of the target looks at."""
    file = module_file(tree, Target.parse(target).module)
    return source_of(read_text(file), Target.parse(target).parts) if file else None


def definition(tree: Path, target: str) -> ast.AST | None:
    text, parts = _text(tree, target), Target.parse(target).parts
    node = None if text is None else parse(text)
    return members(node).get(parts[-1]) if parts else node


def is_function(tree: Path, target: str) -> bool:
    return isinstance(definition(tree, target), FunctionNode)


def members(node: ast.AST | None) -> dict[str, ast.stmt]:
    found: dict[str, ast.stmt] = {}
    for inner in node.body if isinstance(node, (ast.Module, ast.ClassDef)) else ():
        if isinstance(inner, FunctionNode | ast.ClassDef):
            found[inner.name] = inner
        elif isinstance(inner, (ast.Assign, ast.AnnAssign)):
            targets = inner.targets if isinstance(inner, ast.Assign) else [inner.target]
            found.update({target.id: inner for target in targets if isinstance(target, ast.Name)})
    return found


def import_of(name: str, module: str, text: str) -> str | None:
    """Return the statement that imports one of a module's names, from where the module itself has it."""
    tree = parse(text)
    for node in tree.body if tree else ():
        for alias in node.names if isinstance(node, (ast.Import, ast.ImportFrom)) else ():
            if name != (alias.asname or alias.name):
                continue
            if isinstance(node, ast.Import):
                return ast.unparse(ast.Import([alias]))
            if isinstance(node, ast.ImportFrom) and not node.level:
                return ast.unparse(ast.ImportFrom(node.module, [alias], 0))
            return f"from {module} import {name}"
    return f"from {module} import {name}" if name in members(tree) else None


def assignments(body: Iterable[ast.AST]) -> Iterator[tuple[ast.expr, ast.expr]]:
    """Yield the target and the value of each plain assignment among these statements."""
    for node in body:
        match node:
            case ast.Assign(targets=[target], value=value) | ast.AnnAssign(target=target, value=value) if (
                value
            ):
                yield target, value


def statements(function: FunctionNode) -> list[ast.stmt]:
    """Return the body without its docstring or `...`."""
    return [
        node for node in function.body if not (type(node) is ast.Expr and type(node.value) is ast.Constant)
    ]


def is_stub(function: FunctionNode) -> bool:
    return all(isinstance(node, (ast.Pass, ast.Raise)) for node in statements(function))


def lines(tree: Path, target: str) -> list[str]:
    """The definition's lines of code, stripped."""
    stripped = (line.strip() for line in (_text(tree, target) or "").split("\n"))
    return [line for line in stripped if line and not line.startswith(("#", "@"))]


def signature(tree: Path, target: str) -> str | None:
    """A function's parameters, a class's constructor or fields, or a name's value."""
    node = definition(tree, target)
    if isinstance(node, ast.ClassDef):
        if "__init__" not in members(node):
            fields = (ast.unparse(inner) for inner in node.body if isinstance(inner, ast.AnnAssign))
            return "; ".join([f"class ({', '.join(map(ast.unparse, node.bases))})", *fields])
        node = members(node)["__init__"]
    if isinstance(node, FunctionNode):
        return f"({ast.unparse(node.args)})" + (f" -> {ast.unparse(node.returns)}" if node.returns else "")
    return ast.unparse(node) if isinstance(node, ast.stmt) else None


def share_of_lines(old: Path, before: str, new: Path, after: str) -> float:
    """Return how much code two modules or definitions share, apart from imports and a `def` line."""
    was, now = (
        [line for line in lines(tree, target)[":" in target :] if not line.startswith(("import ", "from "))]
        for tree, target in ((old, before), (new, after))
    )
    return SequenceMatcher(None, was, now).ratio() if was else 0.0


def alike(old: Path, before: str, new: Path, after: str) -> bool:
    return share_of_lines(old, before, new, after) >= _ALIKE


def same_member(old: Path, before: str, new: Path, after: str) -> bool:
    """Whether two members of a class differ only in name or, for methods, in a small part of their code."""
    if is_function(old, before) and is_function(new, after):
        return alike(old, before, new, after) and signature(old, before) == signature(new, after)
    was, now = value_of(old, before), value_of(new, after)
    # Many unrelated members start as None, False or 0.
    return bool(was and now and not isinstance(was, ast.Constant) and ast.dump(was) == ast.dump(now))


def value_of(tree: Path, member: str) -> ast.expr | None:
    """What the class or its constructor assigns to a member, once and under no condition."""
    cls, _, name = member.rpartition(".")
    if isinstance(node := definition(tree, member), (ast.Assign, ast.AnnAssign)):
        return node.value
    init = definition(tree, f"{cls}.__init__")
    if not isinstance(init, FunctionNode):
        return None
    attributes = (node for node in ast.walk(init) if isinstance(node, ast.Attribute) and node.attr == name)
    stores = [
        node for node in attributes if type(node.ctx) is ast.Store and ast.unparse(node.value) == "self"
    ]
    return next((value for target, value in assignments(init.body) if [target] == stores), None)
