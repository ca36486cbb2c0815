"""The syntax tree that the later stages read: as much of `ast` as inference needs, and no more.

They are msgspec's structs because millions are made, compared and stored, and it does all that in C.
"""

from __future__ import annotations

import enum
import itertools
from collections.abc import Iterable
from typing import Literal, final

from msgspec import Struct
from msgspec.structs import astuple

_tags = itertools.count()
Collection = Literal["tuple", "list", "set", "frozenset", "dict", "slice", "iterable", "mapping"]


class Node(Struct, frozen=True, array_like=True, gc=False, tag=lambda name: next(_tags)):
    """A field that is a tuple holds only nodes: `descend` counts on that."""


@final
class Name(Node, frozen=True):
    id: str


@final
class Constant(Node, frozen=True):
    value: str | int | float | bool | None


@final
class Attribute(Node, frozen=True):
    base: Expr
    name: str
    line: int


@final
class Subscript(Node, frozen=True):
    base: Expr
    index: Expr


@final
class Display(Node, frozen=True):
    """A tuple, list or set that is written out, or a slice."""

    kind: Collection
    items: tuple[Expr, ...]

    @property
    def is_starred(self) -> bool:
        return any(type(item) is Starred for item in self.items)


class Entry(Node, frozen=True):
    key: Expr | None  # None for `**value`
    value: Expr


@final
class Dict(Node, frozen=True):
    entries: tuple[Entry, ...]


@final
class Not(Node, frozen=True):
    operand: Expr


@final
class BoolOp(Node, frozen=True):
    is_and: bool
    operands: tuple[Expr, ...]


@final
class Binary(Node, frozen=True):
    """A comparison, or the `|` of a union. The operator has `ast`'s name for it."""

    operator: str
    left: Expr
    right: Expr


@final
class IfExp(Node, frozen=True):
    test: Expr
    then: Expr
    other: Expr
    line: int


@final
class Walrus(Node, frozen=True):
    name: str
    value: Expr


@final
class Starred(Node, frozen=True):
    value: Expr


@final
class Lambda(Node, frozen=True):
    function: Def


class Clause(Node, frozen=True):
    target: Expr
    source: Expr
    tests: tuple[Expr, ...]


@final
class Comprehension(Node, frozen=True):
    kind: Collection
    clauses: tuple[Clause, ...]
    element: Expr  # for a dict, a tuple of the key and the value


class Keyword(Node, frozen=True):
    name: str | None  # None for `**value`
    value: Expr
    line: int


@final
class Call(Node, frozen=True):
    callee: Expr
    args: tuple[Expr, ...]
    keywords: tuple[Keyword, ...]
    line: int
    end_line: int
    end_column: int

    @property
    def position(self) -> tuple[int, int, int]:
        """Tells it from every other call in the file."""
        return self.line, self.end_line, self.end_column

    @property
    def named(self) -> dict[str, Expr]:
        return {keyword.name: keyword.value for keyword in self.keywords if keyword.name}

    @property
    def receiver(self) -> Expr | None:
        """`a.b` for `a.b.c()`."""
        return self.callee.base if type(self.callee) is Attribute else None


@final
class Other(Node, frozen=True):
    """Any expression whose value is not inferred."""

    children: tuple[Expr, ...]


@final
class Evaluate(Node, frozen=True):
    value: Expr


@final
class Assign(Node, frozen=True):
    targets: tuple[Expr, ...]
    value: Expr | None  # None for a bare annotation
    annotation: str | None
    line: int


@final
class Import(Node, frozen=True):
    module: str
    alias: str | None
    line: int

    @property
    def bound_module(self) -> str:
        """`import a.b` binds `a`."""
        return self.module if self.alias else self.module.partition(".")[0]


class Alias(Node, frozen=True):
    name: str
    bound_as: str
    line: int


@final
class ImportFrom(Node, frozen=True):
    module: str
    level: int
    names: tuple[Alias, ...]
    line: int

    def original(self, bound_as: str) -> str:
        return next(alias.name for alias in self.names if alias.bound_as == bound_as)


@final
class If(Node, frozen=True):
    test: Expr
    body: Block
    other: Block
    line: int


@final
class Loop(Node, frozen=True):
    target: Expr | None  # None for `while`, whose test is then the source
    source: Expr
    body: Block
    other: Block
    rebound: frozenset[str]


class Manager(Node, frozen=True):
    value: Expr
    target: Expr | None


@final
class With(Node, frozen=True):
    managers: tuple[Manager, ...]
    body: Block


class Handler(Node, frozen=True):
    caught: frozenset[str]
    name: str | None
    body: Block

    @property
    def reraises(self) -> bool:
        return bool(self.body) and type(last := self.body[-1]) is Leave and last.raises


@final
class Try(Node, frozen=True):
    body: Block
    handlers: tuple[Handler, ...]
    other: Block
    final: Block


@final
class Guarded(Node, frozen=True):
    """The body of a `try`, with the errors that its handlers swallow."""

    body: Block
    caught: frozenset[str]


@final
class Return(Node, frozen=True):
    value: Expr


@final
class Leave(Node, frozen=True):
    """`raise`, `break` or `continue`."""

    raises: bool
    value: Expr


@final
class Assert(Node, frozen=True):
    test: Expr


class Kind(enum.IntEnum):
    """Of a parameter, in the order in which they may come."""

    POSITIONAL_ONLY = 0
    EITHER = 1
    VAR_POSITIONAL = 2
    KEYWORD_ONLY = 3
    VAR_KEYWORD = 4


class Param(Node, frozen=True):
    """Annotations and defaults stay text."""

    name: str
    kind: Kind
    annotation: str | None
    default: str | None


@final
class Def(Node, frozen=True):
    name: str
    params: tuple[Param, ...]
    returns: str | None
    decorators: tuple[Expr, ...]
    body: Block
    line: int
    stores: frozenset[str]  # attributes assigned on the first parameter
    deferred: bool  # a generator or coroutine: calling it does not give what it returns

    @property
    def decorator_names(self) -> frozenset[str]:
        return frozenset(map(spelling, self.decorators))


@final
class ClassDef(Node, frozen=True):
    name: str
    bases: tuple[Expr, ...]
    keywords: tuple[Keyword, ...]
    decorators: tuple[Expr, ...]
    body: Block
    line: int

    @property
    def decorator_names(self) -> frozenset[str]:
        return frozenset(map(spelling, self.decorators))


@final
class Unparsed(Node, frozen=True):
    """A function or class that is still text. It is parsed by itself, so its lines then count afresh."""

    name: str
    is_class: bool
    decorator_names: frozenset[str]
    text: str
    line: int  # of its first decorator


class File(Node, frozen=True):
    body: Block
    volatile: frozenset[str]  # the names that functions rebind with `global` or `nonlocal`


Expr = (
    Name | Constant | Attribute | Subscript | Display | Dict | Not | BoolOp | Binary | IfExp | Walrus
    | Starred | Lambda | Comprehension | Call | Other
)  # fmt: skip
Definition = Def | ClassDef | Unparsed
Statement = (
    Evaluate | Assign | Import | ImportFrom | If | Loop | With | Try | Guarded | Return | Leave | Assert
    | Def | ClassDef | Unparsed
)  # fmt: skip
Block = tuple[Statement, ...]
OPAQUE = Other(())
TRUE, FALSE = Constant(True), Constant(False)


def spelling(node: Expr) -> str:
    """The last name in an expression: `c` for `a.b.c`, `a.b.c(...)` and `a.b.c[...]`."""
    while True:
        if type(node) is Attribute:
            return node.name
        if type(node) is Name:
            return node.id
        if type(node) is Call:
            node = node.callee
        elif type(node) is Subscript:
            node = node.base
        else:
            return ""


def text_of(node: Expr | None) -> str | None:
    """The string that a literal is."""
    return node.value if type(node) is Constant and isinstance(node.value, str) else None


def is_name(node: Expr | None, name: str | None) -> bool:
    return type(node) is Name and node.id == name


def is_class(node: Node | None) -> bool:
    return type(node) is ClassDef or (type(node) is Unparsed and node.is_class)


def is_function(node: Node | None) -> bool:
    return type(node) is Def or (type(node) is Unparsed and not node.is_class)


_NODES = frozenset(Node.__subclasses__())


def children(node: Node) -> list[Node]:
    """The nodes directly under one."""
    found: list[Node] = []
    for part in astuple(node):
        if type(part) in _NODES:
            found.append(part)
        elif type(part) is tuple:
            found += part
    return found


def descend(roots: Iterable[Node]) -> list[Node]:
    """These and all that is parsed under them, whether or not it can run."""
    found = list(roots)
    for node in found:
        if type(node) is not Name:
            for part in astuple(node):
                if type(part) in _NODES:
                    found.append(part)
                elif type(part) is tuple:
                    found += part
    return found
