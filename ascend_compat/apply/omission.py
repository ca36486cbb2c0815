"""Modules of the plugin's that are imported, and not run."""

from __future__ import annotations

from functools import cache
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

from ascend_compat.apply.relocation import forget
from ascend_compat.apply.repair import refusing
from ascend_compat.apply.step import Step, module_named
from ascend_compat.declare.actions import Omit


def empty_spec(step: Step, found: ModuleSpec) -> ModuleSpec:
    is_package = found.submodule_search_locations is not None
    return found if is_package else ModuleSpec(found.name, _Loader(step))  # type: ignore[arg-type]


def confirm(step: Step, action: Omit) -> None:
    if hasattr(module_named(action.module), "__file__"):
        raise step.mismatch("it was imported before the shims" if step.late else "it is a package")


class _Loader:
    def __init__(self, step: Step) -> None:
        self._step = step

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        step = self._step

        @cache
        def stand_in(name: str) -> Any:
            if name.startswith("__"):
                raise AttributeError(f"module {module.__name__!r} has no attribute {name!r}")
            assert isinstance(step.action, Omit)
            return refusing(step, name, step.action.feature)

        vars(module)["__getattr__"] = stand_in
        step.on_undo(lambda: forget(module))
