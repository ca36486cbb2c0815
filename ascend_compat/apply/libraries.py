"""Serves the moves within `vllm.utils` to libraries on top, when the plugin itself does not need them.

Python asks the last finder on `sys.meta_path` only about what nobody else has found, and `from package import
name` asks about `package.name` when the name is missing. So nothing changes until an import is about to fail.
"""

from __future__ import annotations

import sys
from collections.abc import Sequence
from dataclasses import replace
from importlib.machinery import ModuleSpec

from ascend_compat.apply.engine import Engine
from ascend_compat.apply.hook import ROOTS
from ascend_compat.declare.actions import Action, Moved
from ascend_compat.declare.target import Target
from ascend_compat.resolve import probe
from ascend_compat.resolve.catalogue import load_catalogue
from ascend_compat.support.assessment import Assessment, skipped

PACKAGE = "vllm.utils"


def is_for_libraries(action: Action) -> bool:
    return isinstance(action, Moved) and _imported_as(action).rpartition(".")[0] == PACKAGE


class LibraryFinder:
    def __init__(self, pair: Assessment) -> None:
        self._pair = pair

    def find_spec(
        self, name: str, path: Sequence[str] | None = None, target: object = None
    ) -> ModuleSpec | None:
        if name.rpartition(".")[0] != PACKAGE or _asker().partition(".")[0] in ROOTS:
            return None  # vLLM's and the plugin's feature tests keep their answers
        if any(_imported_as(action) == name for entry in self._pair.shims for action in entry.shim.actions):
            return None
        for entry in load_catalogue(skip=skipped()):
            actions = [a for a in entry.shim.actions if is_for_libraries(a) and _imported_as(a) == name]
            if (
                actions
                and entry.id not in skipped()
                and probe.hold(entry.shim.when, "vllm", self._pair.vllm.path)
            ):
                engine = Engine([replace(entry, shim=replace(entry.shim, actions=actions))], str(self._pair))
                engine.after_import(PACKAGE, late=True)
                return engine.relocate(name, None)
        return None


def _imported_as(action: Action) -> str:
    return Target.parse(action.target).dotted


def _asker() -> str:
    """The module whose import is being served."""
    frame = sys._getframe()
    machinery = ("importlib", "_frozen_importlib", "ascend_compat.apply.")
    while frame.f_back and frame.f_globals.get("__name__", "").startswith(machinery):
        frame = frame.f_back
    return str(frame.f_globals.get("__name__", ""))
