"""Lines up two versions of a piece of code, to see which expression took the place of which."""

from __future__ import annotations

import ast
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from typing import TypeGuard

_SAME_STATEMENT = 0.5  # the share of words that an edited statement keeps


def differences(before: ast.AST, after: ast.AST) -> Iterator[tuple[ast.AST, ast.AST]]:
    """Yield each pair of nodes that stand in the same place and differ, the outer before the inner."""
    if isinstance(before, ast.expr) and ast.dump(before) == ast.dump(after):
        return
    yield before, after
    if type(before) is not type(after):
        return
    for field, was in ast.iter_fields(before):
        now = getattr(after, field)
        if isinstance(was, ast.AST) and isinstance(now, ast.AST):
            yield from differences(was, now)
        elif isinstance(was, list) and all(isinstance(each, ast.AST) for each in (*was, *now)):
            for one, other in _edited(was, now):
                yield from differences(one, other)


def _edited(before: Sequence[ast.AST], after: Sequence[ast.AST]) -> Iterator[tuple[ast.AST, ast.AST]]:
    """Pair the items of two lists that were neither kept, nor added, nor deleted."""
    matcher = SequenceMatcher(None, list(map(ast.dump, before)), list(map(ast.dump, after)), autojunk=False)
    for _, start, end, other_start, other_end in (
        each for each in matcher.get_opcodes() if each[0] == "replace"
    ):
        ours, theirs = before[start:end], list(after[other_start:other_end])
        if len(ours) == len(theirs):
            yield from zip(ours, theirs, strict=True)
            continue
        for one in ours:
            scores = [likeness(one, other) for other in theirs]
            if scores and max(scores) >= _SAME_STATEMENT:
                best = scores.index(max(scores))
                yield one, theirs[best]
                del theirs[: best + 1]


def is_negation(node: ast.AST) -> TypeGuard[ast.UnaryOp]:
    return isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.Not)


def negation(value: ast.expr) -> ast.expr:
    if is_negation(value):
        return value.operand
    if isinstance(value, ast.Constant) and isinstance(value.value, bool):
        return ast.Constant(not value.value)
    return ast.UnaryOp(ast.Not(), value)


def likeness(one: ast.AST, other: ast.AST) -> float:
    """Return the share of names, constants and kinds of node that two pieces of code have in common."""
    return SequenceMatcher(None, _words(one), _words(other), autojunk=False).quick_ratio()


def _words(root: ast.AST) -> list[object]:
    named = ("id", "attr", "arg")
    return [
        repr(node.value)
        if isinstance(node, ast.Constant)
        else next((getattr(node, field) for field in named if field in node._fields), type(node))
        for node in ast.walk(root)
        if not isinstance(node, ast.expr_context)
    ]
