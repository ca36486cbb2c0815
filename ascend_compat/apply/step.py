"""One action of one shim being applied: what its installer works with."""

from __future__ import annotations

import importlib
import sys
from collections.abc import Callable
from dataclasses import dataclass, field
from types import ModuleType
from typing import Any

from ascend_compat.apply.journal import Journal
from ascend_compat.declare.actions import Action
from ascend_compat.errors import ShimError


@dataclass(eq=False, repr=False)
class Step:
    """An action, with the shim that it belongs to."""

    id: str
    """The shim's, or the name of one of the launch's own jobs."""
    action: Action
    journal: Journal
    pair: str  # both versions, for errors
    adapted_in: str | None = None  # the first plugin release that does not need the shim
    late: bool = False  # whether the target was imported before the engine started
    follow_up: Callable[[], None] | None = field(default=None, init=False)  # to run after each later import

    def mismatch(self, found: str) -> ShimError:
        return ShimError(
            f"shim {self.id} does not fit {self.action.target} ({self.pair}): {found}. "
            f"Run `ascend-compat doctor` for a pair that works, or set ASCEND_COMPAT_SKIP={self.id}."
        )

    def refusal(self, feature: str) -> str:
        release = self.adapted_in
        fix = f"vllm-ascend {release} supports it" if release else "no vllm-ascend release supports it yet"
        return f"{feature} cannot be used with {self.pair} (shim {self.id}). Turn it off; {fix}."

    def owner(self) -> tuple[Any, str]:
        """The module or class that holds the target, and the target's name there."""
        *outer, name = self.action.path.split(".")
        owner: Any = module_named(self.action.module)
        for part in outer:
            if not hasattr(owner, part):
                raise self.mismatch(f"there is no {part}")
            owner = getattr(owner, part)
        if not isinstance(owner, (type, ModuleType)):
            raise self.mismatch(f"{outer[-1]} is not a class")
        return owner, name

    def set(self, owner: Any, name: str, value: Any) -> None:
        self.journal.set(self, owner, name, value)

    def on_undo(self, revert: Callable[[], object]) -> None:
        self.journal.on_undo(self, revert)


def is_loading(module: ModuleType) -> bool:
    """The import system sets this flag while a module's code runs, and has no public way to ask."""
    return bool(getattr(module.__spec__, "_initializing", False))


def module_named(name: str) -> ModuleType:
    """Import a module. `torch.compile` can trace this once the module is loaded, unlike `import_module`."""
    module = sys.modules.get(name)
    # A module that is still loading may be another thread's, and importing it waits for that.
    if module is None or is_loading(module):
        return importlib.import_module(name)
    return module
