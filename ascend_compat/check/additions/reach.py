"""Tells whether a function of vLLM's runs with the plugin and, if it does not, what runs in its place."""

from __future__ import annotations

from functools import cached_property
from itertools import takewhile
from typing import NamedTuple

from ascend_compat.check.conventions import OPTIONAL_REPLACEMENTS, names_other_hardware
from ascend_compat.check.infer.definitions import Class, Function, functions_in
from ascend_compat.check.infer.scopes import Module
from ascend_compat.check.syntax import nodes
from ascend_compat.check.usage.usage import Usage
from ascend_compat.check.usage.uses import Access
from ascend_compat.resolve.features import feature_of

_FEW = 6  # files worth reading to learn who uses a function or a class
_DEPTH = 3  # users of users worth following


class Standin(NamedTuple):
    """Code of the plugin's that runs in place of a function of vLLM's."""

    code: Class | Function
    feature: str | None


class Fate(NamedTuple):
    runs: bool
    """Whether some launch with the plugin runs it."""
    replaced_by: tuple[Standin, ...] = ()
    other_hardware: bool = False


RUNS, UNUSED, OTHER_HARDWARE = Fate(True), Fate(False), Fate(False, other_hardware=True)


def optional_feature(code: Class | Function | Module) -> str | None:
    """Return the feature that brings this code of the plugin's in, if it is one choice among several."""
    feature = feature_of(code.module.file)
    return feature if feature in OPTIONAL_REPLACEMENTS else None


def is_split_by_vendor(module: Module) -> bool:
    """Return whether it belongs to one of the models that vLLM implements once for each vendor."""
    return module.name.split(".")[1:2] == ["models"]


class Reach:
    def __init__(self, usage: Usage) -> None:
        self.usage, self.program, self.liveness = usage, usage.program, usage.liveness
        self._fates: dict[Function | Class, Fate] = {}

    @cached_property
    def worker(self) -> Class | None:
        """The plugin's usual worker, which its other workers extend."""
        own = [cls for worker in self.liveness.workers for cls in worker.mro if cls.module.in_plugin]
        return min((cls for cls in own if cls.upstream), key=lambda cls: len(cls.mro), default=None)

    @cached_property
    def v1_runner(self) -> Class | None:
        """The plugin's first model runner, if it still has one. That is then the plugin's default."""
        runners = (cls for cls in self.usage.classes if cls.upstream and cls.name.endswith("ModelRunner"))
        return next((cls for cls in runners if optional_feature(cls) is None), None)

    def fate(self, code: Function | Class | Module, depth: int = _DEPTH) -> Fate:
        if isinstance(code, Module):
            return self._of_module(code) or RUNS
        if code not in self._fates:
            self._fates[code] = RUNS  # what a cycle sees
            self._fates[code] = (
                self._of_function(code, depth) if isinstance(code, Function) else self._of_users(code, depth)
            )
        return self._fates[code]

    def _of_function(self, function: Function, depth: int) -> Fate:
        if names_other_hardware(function.qualname):
            return OTHER_HARDWARE
        if patch := self.liveness.patch_in_place_of(function):
            return Fate(False, (Standin(patch, optional_feature(patch)),))
        if heirs := self.usage.heirs.get(function.owner):
            return self._of_inherited(function, heirs)
        if function.owner is None:
            return self._of_users(function, depth)
        of_class = self.fate(function.owner, depth)
        return self._of_users(function, depth) if of_class == RUNS else of_class

    def _of_module(self, module: Module) -> Fate | None:
        """Return the fate of all that is in a module, if its name decides that."""
        if names_other_hardware(module.name):
            return OTHER_HARDWARE
        if self.worker and self.liveness.is_dead(module.name) and ".worker." in module.name:
            return Fate(False, (Standin(self.worker, None),))
        is_picked = ".attention.backends." in module.name or is_split_by_vendor(module)
        if is_picked and module.name not in self.liveness.imported:
            return UNUSED  # the platform picks these, and the plugin picks its own
        return None

    def _of_inherited(self, method: Function, heirs: list[Class]) -> Fate:
        # An heir of a subclass that does without the method has no say.
        heirs = [heir for heir in heirs if method in self.liveness.running(heir.nearest_upstream)] or heirs
        found = {heir: self._override(heir, method) for heir in heirs}
        standins: dict[str | None, Standin] = {}
        for code in filter(None, found.values()):
            feature = optional_feature(code)
            standins.setdefault(feature, Standin(code, feature))
        runs = None not in standins or not all(found.values())
        return Fate(runs, tuple(standins.values()))

    def _override(self, heir: Class, method: Function) -> Class | Function | None:
        """Return the code that keeps an inherited method from running on the plugin's class."""
        above = takewhile(lambda cls: cls is not method.owner, heir.mro)
        own = [each for cls in above if cls.module.in_plugin and (each := cls.method(method.name))]
        if own and all(self._keeps_hold_of(method, each.module) for each in own):
            return None
        if method not in self.liveness.running(heir):
            return own[-1] if own else heir
        return next((each for each in own if _passes_on_only_when_off(each)), None)

    def _keeps_hold_of(self, method: Function, module: Module) -> bool:
        """Return whether a module of the plugin's saves vLLM's method, to call it without `super`."""
        uses = self.usage.unit_of[module].uses if module in self.usage.unit_of else []
        return any(
            type(use) is Access and (use.base, use.name) == (method.owner, method.name) for use in uses
        )

    def _is_taken_up(self, code: Function | Class) -> bool:
        """Return whether the plugin's own code names it."""
        if code.name not in self.usage.mentions:
            return False
        sources = (
            each.rpartition(".")[0] for each in self.liveness.imported if each.endswith(f".{code.name}")
        )
        return (
            code.owner is not None
            or code.module.name in self.liveness.imported
            or any(self.program.imported(source, code.name) is code for source in sources)
        )

    def _of_users(self, code: Function | Class, depth: int) -> Fate:
        """Code runs if one of its users does. Where they cannot all be found, it is taken to run."""
        if self._is_taken_up(code) and self.program.search.frequency(code.name) <= 4 * _FEW:
            return RUNS
        if decided := self._of_module(code.module):
            return decided
        files = self.program.search.mentioning(code.name)
        if not depth or len(files) > _FEW or code.name.startswith("__") or code in self.usage.extended:
            return RUNS
        users: list[Function | Class | Module] = []
        for module in filter(None, map(self.program.module, files)):
            users += [each for each in functions_in(module, [code.name]) if each.names(code.name)]
            if isinstance(code, Class) and module is not code.module and _lists(module, code.name):
                users.append(module)
        if isinstance(code, Class):
            heirs = (self.program.find(":".join(heir)) for heir in self.program.search.heirs(code.name))
            users += [heir for heir in heirs if isinstance(heir, Class)]
        outside = [user for user in users if code not in (user, user.owner) and user.name != code.name]
        fates = [self.fate(user, depth - 1) for user in outside]
        if not fates or RUNS in fates:
            return RUNS
        if all(fate.other_hardware for fate in fates):
            return OTHER_HARDWARE
        running = [fate for fate in fates if fate.runs]
        standins = [each for fate in running or fates for each in fate.replaced_by]
        lost = [each for each in standins if all(_lost_with(fate, each.feature) for fate in running)]
        return Fate(bool(running), tuple(dict.fromkeys(lost)))


def _lost_with(fate: Fate, feature: str | None) -> bool:
    return any(each.feature in (None, feature) for each in fate.replaced_by)


def _lists(module: Module, name: str) -> bool:
    """Return whether a table at the top of the module names a class, as a registry does."""
    tables = [node for node in module.body if type(node) in (nodes.Assign, nodes.Evaluate)]
    kept = [
        node for node in tables if not (type(node) is nodes.Assign and nodes.Name("__all__") in node.targets)
    ]
    return any(node in (nodes.Name(name), nodes.Constant(name)) for node in nodes.descend(kept))


def _passes_on_only_when_off(method: Function) -> bool:
    """Return whether an override opens with `if not self.switched_on: return super().method(...)`."""
    first, *rest = method.body or [nodes.Return(nodes.OPAQUE)]
    if type(first) is not nodes.If or not any(type(last) is nodes.Return for last in first.body[-1:]):
        return False
    tests = first.test.operands if type(first.test) is nodes.BoolOp and first.test.is_and else (first.test,)
    calls_super = [nodes.Name("super") in nodes.descend(block) for block in (first.body, rest)]
    return all(type(test) is nodes.Not for test in tests) and calls_super == [True, False]
