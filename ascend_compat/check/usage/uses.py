"""The ways in which the plugin's code touches vLLM."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from ascend_compat.check.infer.definitions import Class, Function
from ascend_compat.check.infer.scopes import Module
from ascend_compat.check.infer.values import Value
from ascend_compat.check.syntax import nodes
from ascend_compat.check.syntax.nodes import Expr
from ascend_compat.check.syntax.signature import Arguments

Mode = Literal["read", "call", "write"]
#: What becomes of a call's result. A number is of the targets that it is unpacked into.
Fate = int | Literal["used", "returned", "ignored"]


class Decision(NamedTuple):
    """The outcome of a test that depends on the vLLM."""

    answer: bool | None
    is_branch: bool  # or else a gate whose answer is kept or passed on
    probes: tuple[object, ...] = ()  # the answers of the gates and feature tests that it joins


@dataclass(eq=False, slots=True)
class Unit:
    """A module, class or function of the plugin: code that is reached, or not, as a whole."""

    scope: Module | Class | Function
    parent: Unit | None
    uses: list[Use] = field(default_factory=list)
    mentions: set[str] = field(default_factory=set)  # names and modules, in code that can run
    skipped: set[str] = field(default_factory=set)  # the same, in code that cannot
    always_imports: set[str] = field(default_factory=set)
    strings: set[str] = field(default_factory=set)
    untyped: dict[str, int] = field(default_factory=dict)  # attributes read from unknown values, by line
    defaulted: set[str] = field(default_factory=set)  # attributes that it sets after asking `hasattr`
    handed_over: set[Class] = field(default_factory=set)  # classes used as values
    made: set[Class] = field(default_factory=set)  # classes called
    lenders: set[Class] = field(default_factory=set)  # classes whose functions are taken from them
    decisions: dict[int, Decision] = field(default_factory=dict)  # by line
    conditional: bool = False  # defined under a condition that source does not decide

    @property
    def is_aloof(self) -> bool:
        """Whether it is a function that no vLLM and no gate bears on."""
        touches = self.uses or self.skipped or self.decisions or self.handed_over or self.made or self.lenders
        return isinstance(self.scope, Function) and not touches


class Place(NamedTuple):
    unit: Unit
    line: int
    conditional: bool = False

    @property
    def file(self) -> str:
        return self.unit.scope.module.file


class Import(NamedTuple):
    place: Place
    module: str
    names: tuple[nodes.Alias, ...]
    unavoidable: frozenset[str] = frozenset()  # what every side of the branches around it imports too

    def place_of(self, alias: nodes.Alias | None = None) -> Place:
        """Return the place of one name's import, or else of the module's."""
        dotted = f"{self.module}.{alias.name}" if alias else self.module
        conditional = self.place.conditional and dotted not in self.unavoidable
        return Place(self.place.unit, alias.line if alias else self.place.line, conditional)

    @property
    def key(self) -> object:
        return self.place.file, self.place.line, self.module


class Access(NamedTuple):
    """`base.name`, in which the base is or inherits from something of vLLM's."""

    place: Place
    base: Value
    name: str
    through: Expr  # the base's expression
    mode: Mode
    origin: str | None = None  # for a builtin container, the name in vLLM that holds it

    @property
    def key(self) -> object:
        return self.place.file, self.place.line, self.name, self.through, self.mode


class Call(NamedTuple):
    place: Place
    callee: Value
    node: nodes.Call
    arguments: Arguments
    result: Fate
    guarded: bool  # by `except TypeError`

    @property
    def key(self) -> object:
        return self.place.file, self.node.position


class Patch(NamedTuple):
    place: Place
    owner: Module | Class
    name: str
    value: Value

    @property
    def key(self) -> object:
        return self.place.file, self.place.line, self.name

    @property
    def target(self) -> str:
        return f"{self.owner.target}{':' if isinstance(self.owner, Module) else '.'}{self.name}"


class ClassUse(NamedTuple):
    """Something used where only a class will do."""

    place: Place
    value: Value
    spelt: str
    purpose: str

    @property
    def key(self) -> object:
        return self.place.file, self.place.line, self.spelt


Use = Import | Access | Call | Patch | ClassUse
