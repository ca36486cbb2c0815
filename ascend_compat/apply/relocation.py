"""Modules and names that are served from somewhere else. Nothing is cached: the plugin patches old names."""

from __future__ import annotations

import importlib
import sys
from collections.abc import Callable, Sequence
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

from ascend_compat.apply.journal import ABSENT
from ascend_compat.apply.patchers import delete, is_undoing
from ascend_compat.apply.step import Step, is_loading, module_named
from ascend_compat.declare.actions import Moved
from ascend_compat.declare.target import Target


class _ByName(ModuleType):
    def __reduce__(self) -> tuple[Any, ...]:
        # cloudpickle, which Ray uses, sends a module by its name only if its type is exactly ModuleType.
        return importlib.import_module, (self.__name__,)


class _Computed(_ByName):
    """A base for the class of one module, on which its relocated names are properties."""


def compute(step: Step, module: ModuleType, name: str, descriptor: property) -> None:
    """Make `module.name` a property, so that reads, writes and deletes all reach it."""
    plain = type(module)
    if not isinstance(module, _Computed):
        bases = (_Computed,) if plain is ModuleType else (plain, _Computed)
        object.__setattr__(module, "__class__", type("module", bases, {}))

    def restore_class() -> None:
        if not any(isinstance(member, property) for member in vars(type(module)).values()):
            base = type(module).__bases__[0]
            object.__setattr__(module, "__class__", ModuleType if base is _Computed else base)

    step.on_undo(restore_class)
    step.set(type(module), name, descriptor)


def move_name(step: Step, action: Moved) -> None:
    module, name = step.owner()
    if name in vars(module):
        raise step.mismatch(f"{name} is still there")
    home, path = Target.parse(action.homes[0])
    *outer, leaf = path.split(".")
    deleted = False

    def holder() -> Any:
        found: Any = _home(step, home)
        for part in outer:
            found = getattr(found, part)
        return found

    def read(_: ModuleType) -> Any:
        try:
            return getattr(holder(), leaf)
        except AttributeError as error:
            if deleted or is_loading(_home(step, home)):
                raise  # the latter is an import cycle, which Python reports as such
            raise step.mismatch(f"its new home has no {path}") from error

    def write(_: ModuleType, value: Any) -> None:
        setattr(holder(), leaf, value)

    def remove(_: ModuleType) -> None:
        nonlocal deleted
        delete(holder(), leaf)
        deleted = True

    compute(step, module, name, property(read, write, remove))


def _home(step: Step, name: str) -> ModuleType:
    try:
        return module_named(name)
    except ModuleNotFoundError as error:
        if error.name and f"{name}.".startswith(f"{error.name}."):
            raise step.mismatch(f"its new home {name} does not exist") from error
        raise


class _Alias(_ByName):
    """An old module name. It is a module of its own, so the new module keeps its spec and runs only once."""

    __homes__: Sequence[ModuleType] = ()
    __deleted__: dict[str, ModuleType]  # where each deleted name was, should it be put back
    __displaced__: dict[str, list[Any]]  # what each write replaced, for a test's patch to be undone

    def _holder(self, name: str) -> ModuleType:
        found = (home for home in self.__homes__ if hasattr(home, name))
        return next(found, self.__deleted__.get(name, self.__homes__[0]))

    def _keeps(self, name: str) -> bool:
        return name.startswith("__") or name in vars(self) or name in vars(type(self)) or not self.__homes__

    def __getattr__(self, name: str) -> Any:
        if name == "__all__":
            lists = (getattr(home, name, [n for n in dir(home) if n[0] != "_"]) for home in self.__homes__)
            return [exported for names in lists for exported in names]
        if not name.startswith("__"):
            for home in self.__homes__:
                if hasattr(home, name):
                    return getattr(home, name)
        raise AttributeError(f"module {self.__name__!r} has no attribute {name!r}")

    def __setattr__(self, name: str, value: Any) -> None:
        # The import system binds each submodule on its parent, which must not replace the real one.
        if self._keeps(name) or (isinstance(value, _Alias) and value.__name__ == f"{self.__name__}.{name}"):
            super().__setattr__(name, value)
        else:
            home = self._holder(name)
            self.__displaced__.setdefault(name, []).append(getattr(home, name, ABSENT))
            setattr(home, name, value)

    def __delattr__(self, name: str) -> None:
        if self._keeps(name):
            super().__delattr__(name)
        else:
            home = self.__deleted__[name] = self._holder(name)
            displaced = self.__displaced__.get(name) if is_undoing(sys._getframe(1)) else None
            if displaced and (original := displaced.pop()) is not ABSENT:
                setattr(home, name, original)
            else:
                delattr(home, name)

    def __dir__(self) -> list[str]:
        return sorted({*vars(self), *(name for home in self.__homes__ for name in dir(home))})


class _AliasLoader:
    def __init__(self, step: Step, homes: Sequence[str]) -> None:
        self._step, self._homes = step, homes

    def create_module(self, spec: ModuleSpec) -> ModuleType:
        # The alias is not in sys.modules yet, so no other thread sees it while its homes load.
        alias = _Alias(spec.name)
        alias.__homes__ = [_home(self._step, home) for home in self._homes]
        alias.__deleted__, alias.__displaced__ = {}, {}
        return alias

    def exec_module(self, module: ModuleType) -> None:
        self._step.on_undo(lambda: forget(module))


def forget(alias: ModuleType) -> None:
    parent, _, leaf = alias.__name__.rpartition(".")
    if sys.modules.get(alias.__name__) is alias:
        del sys.modules[alias.__name__]
    if parent in sys.modules and vars(sys.modules[parent]).get(leaf) is alias:
        del vars(sys.modules[parent])[leaf]


def alias_spec(
    name: str, found: ModuleSpec | None, moves: Sequence[Step], exists: Callable[[str], bool]
) -> ModuleSpec | None:
    """The spec for `name`, given what the other finders `found` and the modules that moved."""

    def alias(step: Step, homes: Sequence[str]) -> ModuleSpec:
        return ModuleSpec(name, _AliasLoader(step, homes), is_package=True)  # type: ignore[arg-type]

    # An upgrade can leave a deleted package's folder behind, and Python takes that for a namespace package.
    real = found is not None and found.loader is not None
    for step in moves:
        assert isinstance(step.action, Moved)
        if step.action.module == name:
            if real:
                raise step.mismatch("the module is still there")
            return alias(step, step.action.homes)
    if found is not None:
        return found
    for step in sorted(moves, key=lambda step: -len(step.action.module)):
        assert isinstance(step.action, Moved)
        old = step.action.module
        if name.startswith(f"{old}."):
            inside = (home + name.removeprefix(old) for home in step.action.homes)
            if homes := [home for home in inside if exists(home)]:
                return alias(step, homes)
    parents = (step for step in moves if step.action.module.startswith(f"{name}."))
    return next((alias(step, ()) for step in parents), None)
