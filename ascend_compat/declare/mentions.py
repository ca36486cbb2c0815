"""The names that an action mentions, by which `check` and `explain` tell what it deals with."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from types import CodeType

from ascend_compat.declare.actions import Action, Adapt, Moved, Wrap
from ascend_compat.declare.shim import Shim
from ascend_compat.declare.target import Target


def is_listed(shim: Shim, symbols: Iterable[str], members: Iterable[str | None] = ()) -> bool:
    """Return whether `covers` names one of the dotted symbols, or one of these members of it."""
    owners = {each for symbol in symbols for each in (symbol, symbol.removesuffix(".__init__"))}
    wanted = owners | {f"{owner}.{member}" for member in members for owner in owners}
    return any(Target.parse(name).dotted in wanted for name in shim.covers)


def rest_of_path(action: Action, module: str) -> str | None:
    """Return what follows the moved package in a module's name, or None if the action does not move it."""
    is_inside = isinstance(action, Moved) and not action.path and f"{module}.".startswith(f"{action.target}.")
    return module.removeprefix(action.target) if is_inside else None


def named_parameters(action: Action) -> set[str]:
    """The parameters that an adapter names, or the names that a wrapper's code uses or that it lists."""
    if isinstance(action, Adapt):
        return {*action.rename, *action.rename.values(), *action.drop, *action.default, *(action.order or ())}
    if isinstance(action, Wrap):
        functions = (action.before, action.around, action.after)
        codes = (code for function in functions if (code := getattr(function, "__code__", None)))
        declared = (name for function in functions for name in getattr(function, "names", ()))
        return {*declared, *(name for code in codes for name in _words(code))}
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
