"""The names that an action mentions, by which `check` and `explain` tell what it deals with."""

from __future__ import annotations

from collections.abc import Iterator
from types import CodeType

from ascend_compat.declare.actions import Action, Adapt, Wrap


def named_parameters(action: Action) -> set[str]:
    """The parameters that an adapter names, or the names that a wrapper's code uses."""
    if isinstance(action, Adapt):
        return {*action.rename, *action.rename.values(), *action.drop, *action.default, *(action.order or ())}
    if isinstance(action, Wrap):
        functions = (action.before, action.around, action.after)
        return {
            name
            for function in functions
            if (code := getattr(function, "__code__", None))
            for name in _words(code)
        }
    return set()


def _words(code: CodeType) -> Iterator[str]:
    yield from (*code.co_varnames, *code.co_names)
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _words(constant)
        else:
            yield from (
                c for c in (constant if isinstance(constant, tuple) else [constant]) if isinstance(c, str)
            )
