"""Looks at one definition in a tree."""

from __future__ import annotations

import ast
import warnings
from difflib import SequenceMatcher
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from ascend_compat.declare.target import Target
from ascend_compat.resolve.locate import module_file, read_text

_Function = (ast.FunctionDef, ast.AsyncFunctionDef)
_ALIKE = 0.6  # the share of lines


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


def alike(old: Path, before: str, new: Path, after: str) -> bool:
    """Whether two modules or definitions share most of their code, apart from imports and a `def` line."""
    was, now = (
        [line for line in lines(tree, target)[":" in target :] if not line.startswith(("import ", "from "))]
        for tree, target in ((old, before), (new, after))
    )
    return bool(was) and SequenceMatcher(None, was, now).ratio() >= _ALIKE


def same_member(old: Path, before: str, new: Path, after: str) -> bool:
    """Whether two members of a class differ only in name or, for methods, in a small part of their code."""
    was, now = definition(old, before), definition(new, after)
    if isinstance(was, _Function) and isinstance(now, _Function):
        return alike(old, before, new, after) and signature(old, before) == signature(new, after)
    values = [_value(tree, target) for tree, target in ((old, before), (new, after))]
    # Many unrelated members start as None, False or 0.
    return all(each and not isinstance(each, ast.Constant) for each in values) and (
        len({ast.dump(each) for each in values if each}) == 1
    )


def _value(tree: Path, target: str) -> ast.expr | None:
    """What the class or its constructor assigns to a member, once and under no condition."""
    cls, _, name = target.rpartition(".")
    if isinstance(node := definition(tree, target), (ast.Assign, ast.AnnAssign)):
        return node.value
    init = definition(tree, f"{cls}.__init__")
    if not isinstance(init, _Function):
        return None
    uses = [node for node in ast.walk(init) if isinstance(node, ast.Attribute) and node.attr == name]
    for node in init.body if len(uses) == 1 else ():
        match node:
            case ast.Assign(targets=[place], value=value) | ast.AnnAssign(target=place, value=value):
                if place in uses:
                    return value
    return None


def initial_value(tree: Path, member: str) -> ast.expr | None:
    """An attribute's first value. For a parameter of the constructor, that parameter's default."""
    value = _value(tree, member)
    if isinstance(value, ast.Name):
        constructor = parameters(signature(tree, f"{member.rpartition('.')[0]}.__init__"))
        return constructor[value.id].default if value.id in constructor else None
    return value


class Parameter(NamedTuple):
    place: int | None
    """None if it is keyword-only."""
    annotation: str
    default: ast.expr | None

    @property
    def off(self) -> ast.Constant | None:
        """The value that asks for nothing: a plain default, or else None if its type allows that."""
        if isinstance(self.default, ast.Constant) and self.default.value is not Ellipsis:
            return self.default
        optional = self.annotation.endswith("| None") or self.annotation.startswith("Optional[")
        return ast.Constant(None) if optional and not self.default else None

    def is_like(self, other: Parameter) -> bool:
        """A flag never is: its new name may be the old one's opposite."""
        one, two = (each.default and ast.dump(each.default) for each in (self, other))
        is_flag = "bool" in self.annotation or bool(self.off and isinstance(self.off.value, bool))
        return not is_flag and (self.place, self.annotation, one) == (other.place, other.annotation, two)


def parameters(signature: str | None) -> dict[str, Parameter]:
    """Without the receiver."""
    function = members(_parse(f"def f{signature}: ...")).get("f")
    if not isinstance(function, _Function):
        return {}
    spec = function.args
    named = [each for each in (*spec.posonlyargs, *spec.args) if each.arg not in ("self", "cls")]
    defaults = [None] * (len(named) - len(spec.defaults)) + spec.defaults
    rows = zip(
        [*named, *spec.kwonlyargs],
        [*range(len(named)), *[None] * len(spec.kwonlyargs)],
        [*defaults, *spec.kw_defaults],
        strict=True,
    )
    return {
        each.arg: Parameter(place, ast.unparse(each.annotation) if each.annotation else "", default)
        for each, place, default in rows
    }
