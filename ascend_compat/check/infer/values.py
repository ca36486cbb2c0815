"""What an expression is known to be. `None` stands for a value that source does not decide.

Modules, classes and functions are values too; they live in `scopes` and `definitions`.
"""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from msgspec import Struct

from ascend_compat.check.syntax.nodes import Collection

Value = object


class Const(Struct, frozen=True):
    value: Any
    probed: bool = False  # the answer of a version gate or a feature test, not a literal


class External(Struct, frozen=True):
    """Something from a package that is not analysed."""

    name: str


class Container(Struct, frozen=True):
    type: Collection  # "iterable" or "mapping" where only the protocol is known
    element: Value = None  # for a mapping, the type of its values
    items: tuple[Value, ...] | None = None  # a tuple of known length
    keys: tuple[str, ...] = ()  # some of a dict's keys


class Either(Struct, frozen=True):
    options: tuple[Value, ...]


NONE = Const(None)
SOMETHING = Const(...)  # in an Either, the options that are not known


def join(values: Iterable[Value]) -> Value:
    """One of several values. Unknown options are forgotten, except that no test on the result is decided."""
    options: list[Value] = []
    for value in values:
        for option in value.options if type(value) is Either else (value,):
            if option not in options:
                options.append(option)
    if len(options) == 1 or len({o.value if type(o) is Const else id(o) for o in options}) == 1:
        return options[0]
    known = [option for option in options if option is not None and type(option) is not Const]
    if not known or len(known) > 6:
        return None
    rest = {NONE if getattr(o, "value", 0) is None else SOMETHING for o in options if o not in known}
    return Either((*known, *(marker for marker in (NONE, SOMETHING) if marker in rest)))


def options(value: Value) -> tuple[Value, ...]:
    """What the value can be when it is used, so not None."""
    if type(value) is Either:
        return tuple(option for option in value.options if type(option) is not Const)
    return () if value is None else (value,)


def single(value: Value) -> Value:
    if type(value) is not Either:
        return value
    found = options(value)
    if len(found) == 1:
        return found[0]
    containers = [option for option in found if isinstance(option, Container)]
    if len(containers) == len(found) and len({(c.type, len(c.items or ())) for c in containers}) == 1:
        return max(containers, key=lambda container: container.element is not None)
    return None


def element(value: Value) -> Value:
    """What iterating over the value gives."""
    value = single(value)
    if isinstance(value, Container) and value.type not in ("dict", "mapping"):
        return join(value.items) if value.items else value.element
    return None


def part(value: Value, index: int, count: int) -> Value:
    """What unpacking into `count` targets gives at one of them."""
    value = single(value)
    if isinstance(value, Container) and value.items is not None:
        return value.items[index] if len(value.items) == count else None
    return element(value)


def settled(value: Value) -> Value:
    """The value without literals, for places that other code may assign to."""
    return None if type(value) is Const and not value.probed else value
