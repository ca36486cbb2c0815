"""The part of the plugin that can run beside one vLLM, and what it uses."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property
from typing import Any, TypeVar

from ascend_compat.check.conventions import LAUNCH_MODULES
from ascend_compat.check.infer.definitions import Class, Function
from ascend_compat.check.infer.program import Program
from ascend_compat.check.infer.scopes import Module
from ascend_compat.check.usage.statements import walk
from ascend_compat.check.usage.uses import Access, Call, ClassUse, Import, Patch, Place, Unit
from ascend_compat.declare.target import Target

U = TypeVar("U", Import, Access, Call, Patch, ClassUse)

_INERT_DECORATORS = {"staticmethod", "classmethod", "dataclass", "jit", "wraps", "inference_mode", "no_grad"}


class Inventory:
    """`other` is the plugin beside another vLLM, which spares walking what no vLLM bears on."""

    def __init__(self, program: Program, other: Inventory | None = None) -> None:
        self.program = program
        self.units: list[Unit] = _reachable(walk(program, other.units if other else ()))
        self.unit_of = {unit.scope: unit for unit in self.units}
        self.by_target = {(unit.scope.target): unit.scope for unit in self.units}
        self.classes = [unit.scope for unit in self.units if isinstance(unit.scope, Class)]
        self.mentions: dict[str, list[Unit]] = {}
        for unit in self.units:
            for name in unit.mentions:
                self.mentions.setdefault(name, []).append(unit)
        self.made = {cls for unit in self.units for cls in unit.made}
        self._uses: dict[type, dict[object, Any]] = defaultdict(dict)
        self.patches: dict[str, list[Patch]] = defaultdict(list)  # by the name that they set
        for unit in self.units:
            for use in unit.uses:
                self._uses[type(use)][use.key] = use
                if type(use) is Patch:
                    self.patches[use.name].append(use)

    def uses(self, kind: type[U]) -> dict[object, U]:
        return self._uses[kind]

    def place_of(self, scope: Class | Function) -> Place:
        return Place(self.unit_of.get(scope) or Unit(scope, None), scope.line, conditional=True)

    def injects(self, owners: Iterable[Module | Class], name: str) -> Patch | None:
        """The patch by which the plugin itself puts a name on one of these."""
        return next(
            (patch for owner in owners for patch in self.patches.get(name, ()) if patch.owner is owner), None
        )

    @cached_property
    def configured(self) -> list[Class]:
        """The plugin's classes that it names to vLLM in strings, whole or as a module and a name."""
        strings = {Target.parse(text).dotted for unit in self.units for text in unit.strings}
        return [
            cls
            for cls in self.classes
            if Target.parse(cls.target).dotted in strings or {cls.module.name, cls.name} <= strings
        ]

    @cached_property
    def handed_over(self) -> set[Class]:
        """The plugin's classes that vLLM may construct."""
        unnamed = [cls for cls in self.classes if cls.name not in self.mentions]  # a user's settings name it
        return {*self.configured, *unnamed, *self.substitutes}

    @cached_property
    def substitutes(self) -> set[Class]:
        """The classes that the plugin passes as values, as when it registers one in place of vLLM's."""
        return {cls for unit in self.units for cls in unit.handed_over}

    @cached_property
    def concrete(self) -> list[Class]:
        """The plugin's subclasses of vLLM's classes, less those that only pass their methods on."""
        bases = {base for cls in self.classes for base in cls.mro[1:]}
        bases = bases.union(*(unit.lenders for unit in self.units)) - self.made - self.handed_over
        return [cls for cls in self.classes if cls.upstream and cls not in bases]

    @cached_property
    def heirs(self) -> dict[Class | None, list[Class]]:
        """The `concrete` classes, by each of their ancestors."""
        found: dict[Class | None, list[Class]] = {}
        for cls in self.concrete:
            for base in cls.mro:
                found.setdefault(base, []).append(cls)
        return found

    @cached_property
    def extended(self) -> set[Class]:
        """The plugin's classes and all their ancestors."""
        return {base for cls in self.classes for base in cls.mro}

    @cached_property
    def given(self) -> set[Class]:
        """The classes that are `handed_over` and all their ancestors."""
        return {base for cls in self.handed_over for base in cls.mro}

    @cached_property
    def _launch_modules(self) -> set[str]:
        found: set[str] = set()
        pending = [self.program.plugin.package + suffix for suffix in LAUNCH_MODULES]
        while pending:
            module = self.program.module(name := pending.pop())
            if module in self.unit_of and name not in found:
                found.add(name)
                pending += self.unit_of[module].always_imports
        return found

    def on_every_launch(self, place: Place) -> bool:
        """Whether the place runs, under no condition, while a module that every launch needs is imported."""
        unit = place.unit
        while isinstance(unit.scope, Class) and unit.parent and not unit.conditional:
            unit = unit.parent
        return (
            not place.conditional
            and isinstance(unit.scope, Module)
            and unit.scope.name in self._launch_modules
        )

    def at_registration(self, place: Place) -> bool:
        """Whether it runs, under no condition, in a function that the plugin's entry points call."""
        scope, package = place.unit.scope, self.program.plugin.package
        callers = self.mentions.get(scope.name, ()) if isinstance(scope, Function) else ()
        return not place.conditional and any(unit.scope.module.name == package for unit in callers)


def _reachable(units: list[Unit]) -> list[Unit]:
    """Drop what only closed branches lead to, and private functions that nothing names.

    Anything else that the plugin never names is an entry point, for vLLM or for a user's settings.
    """
    named: dict[str, list[Unit]] = defaultdict(list)
    children: dict[Unit | None, list[Unit]] = defaultdict(list)
    for unit in units:
        children[unit.parent].append(unit)
        if not _entry_point(unit):
            named[unit.scope.name].append(unit)

    doubtful: set[Unit] = set()  # runs only if something that runs names it
    seen: set[Unit] = set()
    names = {name for unit in units for name in unit.skipped} | {
        name for name in named if name.startswith("_")
    }
    pending = [unit for name in names for unit in named.get(name, ())]
    doubtful.update(pending)
    while pending:
        if (unit := pending.pop()) not in seen:
            seen.add(unit)
            fresh = [other for name in unit.mentions - names for other in named.get(name, ())]
            names |= unit.mentions
            doubtful.update(fresh)
            pending += fresh + children[unit]

    live: set[Unit] = set()
    wanted: set[str] = set()
    pending = list(children[None])
    while pending:
        unit = pending.pop()
        allowed = (unit.parent is None or unit.parent in live) and (
            unit not in doubtful or unit.scope.name in wanted
        )
        if allowed and unit not in live:
            live.add(unit)
            pending += children[unit] + [
                other for name in unit.mentions - wanted for other in named.get(name, ())
            ]
            wanted |= unit.mentions
    return [unit for unit in units if unit in live]


def _entry_point(unit: Unit) -> bool:
    scope = unit.scope
    program = scope.module.program
    if scope.module.name == program.plugin.package or scope.name.startswith("__"):
        return True
    if isinstance(scope, Module):
        return False
    if scope.decorators - _INERT_DECORATORS:
        return True
    if isinstance(scope, Class) or scope.owner is None:
        return False
    if not scope.owner.resolved or any(scope.name in cls.names for cls in scope.owner.upstream):
        return True
    if scope.name.startswith("_"):
        return not scope.owner.upstream and not scope.owner.closed
    return program.search.frequency(scope.name) > 0
