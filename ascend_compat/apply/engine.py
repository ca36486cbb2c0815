"""Applies shims as their targets are imported, each whole or not at all."""

from __future__ import annotations

import importlib.util
import sys
from collections.abc import Callable, Iterable, Mapping
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

from ascend_compat.apply import adapter, cache_key, gate, omission, relocation, repair, settings, wrapper
from ascend_compat.apply.hook import ROOTS, the_hook
from ascend_compat.apply.journal import Journal
from ascend_compat.apply.notice import acted
from ascend_compat.apply.step import Step, is_loading
from ascend_compat.declare.actions import (
    Action,
    Adapt,
    Gate,
    KeywordOnly,
    Moved,
    Omit,
    Refuse,
    Renamed,
    Run,
    Supply,
    Wrap,
)
from ascend_compat.declare.setting import Setting
from ascend_compat.errors import ShimError
from ascend_compat.resolve.loading import Entry

_INSTALLERS: dict[type, Callable[[Step, Any], None]] = {
    Adapt: adapter.adapt,
    Gate: gate.gate,
    KeywordOnly: repair.keyword_only,
    Moved: relocation.move_name,
    Omit: omission.confirm,
    Refuse: repair.refuse,
    Renamed: repair.rename,
    Run: lambda step, action: action.call(),
    Setting: settings.register,
    Supply: repair.supply,
    Wrap: wrapper.wrap,
    wrapper.WrapIfPresent: wrapper.wrap_if_present,
    cache_key.CacheKey: cache_key.register,
}


class Engine:
    """The given shims, from `start` until `undo`. `pair` names both versions, for errors.

    `own` are the launch's own actions by job, such as the guard's. They change no output, and come last.
    """

    def __init__(
        self, entries: Iterable[Entry], pair: str, own: Mapping[str, Iterable[Action]] | None = None
    ) -> None:
        self.entries = tuple(entries)
        self._own = own or {}
        self._journal = Journal()
        self._failure: ShimError | None = None
        self._moves: list[Step] = []
        self._waiting: dict[str, list[Step]] = {}
        self._follow_ups: list[Step] = []
        jobs: list[tuple[str, Iterable[Action], str | None]] = [
            *((entry.id, entry.shim.actions, entry.shim.adapted_in) for entry in self.entries),
            *((id, actions, None) for id, actions in self._own.items()),
        ]
        for id, actions, adapted_in in jobs:
            for action in actions:
                step = Step(id, action, self._journal, pair, adapted_in)
                relocates = isinstance(action, Moved) and not action.path
                (self._moves if relocates else self._waiting.setdefault(action.trigger, [])).append(step)
        steps = (step for waiting in self._waiting.values() for step in waiting)
        self._omitted = {step.action.module: step for step in steps if isinstance(step.action, Omit)}
        for name, omitted in self._omitted.items():
            self._waiting[name] = [step for step in self._waiting[name] if step.id == omitted.id]
        self._moved = {step.action.module for step in self._moves}
        self._applied: set[str] = set()
        self.packages = {*ROOTS, *(name.partition(".")[0] for name in (*self._waiting, *self._moved))}

    def start(self) -> None:
        self.watch()
        self.catch_up()

    def watch(self) -> None:
        """Apply shims to what is imported from now on."""
        the_hook().packages |= self.packages
        the_hook().engines.append(self)

    def catch_up(self) -> None:
        """Apply them to what was imported before. If that fails, all is undone."""
        try:
            for name, steps in self._waiting.items():
                # Not a module: a test's mock, or the None that makes an import fail.
                if not isinstance(sys.modules.get(name), ModuleType) or name in the_hook().loading:
                    continue
                __import__(name)  # waits, if another thread is running it
                if is_loading(sys.modules[name]):  # it is importing vLLM right now, and will finish unseen
                    raise steps[0].mismatch(f"{name} is still loading. Put `import vllm` before its import")
                self.after_import(name, late=True)
        except BaseException:
            self.undo()
            raise

    def undo(self) -> None:
        engines = the_hook().engines
        if self in engines:
            engines.remove(self)
        self._undo(lambda step: True)

    def relocate(self, name: str, found: ModuleSpec | None) -> ModuleSpec | None:
        if name in self._omitted and found is not None:
            return omission.empty_spec(self._omitted[name], found)
        if found is not None and name not in self._moved:
            return found
        for step in self._moves:
            if f"{name}.".startswith(f"{step.action.module}."):
                acted(step.id)
        try:
            return relocation.alias_spec(name, found, self._moves, _exists)
        except ShimError as error:
            self._fail(error, next(step for step in self._moves if step.action.module == name))
            raise

    def before_import(self, name: str) -> None:
        # vLLM swallows a platform plugin's errors. Without the shim it could run on and give wrong tokens.
        if self._failure:
            raise self._failure
        self._forget(name)  # this is a reload

    def after_import(self, name: str, late: bool = False) -> None:
        if self._failure:
            raise self._failure
        # wrapt's finder asks all the others again, so one import can come through our hook twice.
        if name in self._applied:
            return
        self._applied.add(name)
        for step in self._waiting.get(name, ()):
            step.late = late
            if step.id not in self._own and not isinstance(step.action, Setting):  # it says so itself
                acted(step.id)
            try:
                _INSTALLERS[type(step.action)](step, step.action)
            except ShimError as error:
                self._fail(error, step)
                raise
            except BaseException:  # an import that the action needed failed, and may be retried
                self._forget(name)
                raise
            if step.follow_up:
                self._follow_ups.append(step)
        for step in self._follow_ups.copy():
            assert step.follow_up
            step.follow_up()

    def _forget(self, name: str) -> None:
        self._applied.discard(name)
        if steps := self._waiting.get(name):
            self._undo(lambda step: step in steps)

    def _fail(self, error: ShimError, culprit: Step) -> None:
        self._failure = error
        self._undo(lambda step: step.id == culprit.id)

    def _undo(self, chosen: Callable[[Step], bool]) -> None:
        self._follow_ups = [step for step in self._follow_ups if not chosen(step)]
        self._journal.undo(chosen)


def _exists(name: str) -> bool:
    try:
        return importlib.util.find_spec(name) is not None
    except ModuleNotFoundError:
        return False
