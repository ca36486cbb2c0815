"""Whether a call would bind once the shims have adapted it."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Iterator, Sequence
from types import FunctionType

from ascend_compat.check.finding import Crossing
from ascend_compat.check.syntax.signature import Arguments, Signature, displaced
from ascend_compat.declare.actions import Action, Adapt, Wrap
from ascend_compat.declare.mentions import named_parameters

_RECEIVERS = ("self", "cls")


def binds(crossing: Crossing, member: str, actions: Sequence[Action]) -> bool:
    """Return whether the actions on the callee settle this parameter, and break no other.

    A call meets the last action first.
    """
    call, actual = crossing.arguments, crossing.actual
    known = {each.name for each in actual.mismatches(call) if each.problem != "surplus"}
    for action in reversed(actions):
        if isinstance(action, Wrap):
            if not all(takes(function, leading, call) for function, leading in wrappers(action)):
                return False
            if action.around and member in named_parameters(action):
                return True  # it makes the call itself
        elif isinstance(action, Adapt):
            call = _adapted(call, action, actual)
    if call.positional and member in crossing.meant.positional[: call.positional]:
        return call.positional <= len(actual.positional) and not displaced(
            crossing.meant, actual, call.positional
        )
    left = {each.name for each in actual.mismatches(call) if each.problem != "surplus"}
    return left <= known - {member}


def wrappers(action: Wrap) -> Iterator[tuple[Callable[..., object], int]]:
    """Yield each function that gets the call's arguments, and how many others it gets before them."""
    given = ((action.only_if, 0), (action.before, 0), (action.around, 1), (action.after, 1))
    return ((function, leading) for function, leading in given if isinstance(function, FunctionType))


def takes(function: Callable[..., object], leading: int, call: Arguments) -> bool:
    """The call may or may not have a receiver besides."""
    signature = inspect.signature(function)
    bind = signature.bind_partial if call.star or call.double_star else signature.bind
    for receiver in (0, 1):
        try:
            bind(*[None] * (leading + receiver + call.positional), **dict.fromkeys(call.keywords))
        except TypeError:
            continue
        return True
    return False


def _adapted(call: Arguments, action: Adapt, actual: Signature) -> Arguments:
    count, keywords = call.positional, list(call.keywords)
    receiver = [name for name in actual.positional[:1] if name in _RECEIVERS]  # of a call through the class
    order = [*receiver, *(name for name in action.order or () if name not in _RECEIVERS)]
    if action.order is not None and count <= len(order):
        count, keywords = 0, [*order[:count], *keywords]
    keywords = [action.rename.get(name, name) for name in keywords if name not in action.drop]
    keywords += [name for name in action.default if name not in (*keywords, *actual.positional[:count])]
    return call._replace(positional=count, keywords=tuple(keywords))
