"""Which of vLLM's own methods can still run once the plugin's classes have taken their places."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property

from ascend_compat.check.conventions import DEVICE_FORWARDS, FORWARDS, is_for_elsewhere
from ascend_compat.check.infer.definitions import Class, Function, Method, functions_in
from ascend_compat.check.infer.scopes import Module
from ascend_compat.check.infer.values import single
from ascend_compat.check.syntax import nodes
from ascend_compat.check.syntax.nodes import is_name, spelling
from ascend_compat.check.usage.inventory import Inventory
from ascend_compat.check.usage.uses import Access, Import

_FEW = 3  # files worth reading to learn who uses a function


class Liveness:
    def __init__(self, usage: Inventory) -> None:
        self.usage = usage
        self._public: dict[str, bool] = {}
        self._running: dict[tuple[Class, Function | None], list[Function]] = {}

    def may_run(self, function: Function, depth: int = 3) -> bool:
        """False for what the plugin patches away or always overrides, and for what only that uses."""
        if self.patch_in_place_of(function):
            return False
        if heirs := self.usage.heirs.get(function.owner):
            # A class that a setting names is one choice among others, so vLLM's own runs too.
            return any(cls in self.usage.configured or function in self.running(cls) for cls in heirs)
        if self._left_out(function.module.name):
            return False
        program, name = self.usage.program, function.name
        files = program.search.mentioning(name)
        unlisted_users = function.decorators or name in self.usage.mentions or name.startswith("__")
        if unlisted_users or not depth or len(files) > _FEW:
            return True
        users = [other for other in self._naming(name, files) if other is not function]
        return not users or any(self.may_run(user, depth - 1) for user in users)

    def is_entered(self, method: Function, running: list[Function]) -> bool:
        """A closer look at one of the `running` methods: whether a user of it can run as well."""
        program, name = self.usage.program, method.name
        files = program.search.matching(name, r"""[."']""")
        if name in self.usage.mentions or not 0 < len(files) <= _FEW or name.startswith(("forward", "__")):
            return True
        if any(name in other.attributes_used for other in running if other is not method):
            return True
        return any(
            self.may_run(other) for other in self._naming(name, files) if other.owner is not method.owner
        )

    def _naming(self, name: str, files: list[str]) -> Iterator[Function]:
        for module in filter(None, map(self.usage.program.module, files)):
            yield from (function for function in functions_in(module, [name]) if function.names(name))

    @cached_property
    def workers(self) -> list[Class]:
        """The plugin's worker classes, one of which a launch runs."""
        return [cls for cls in self.usage.configured if "worker" in cls.module.name.rpartition(".")[2]]

    @cached_property
    def _other_workers(self) -> set[str]:
        """vLLM runs one worker class, so the plugin's rules out the modules of vLLM's own."""
        names, modules = [base.name for cls in self.workers for base in cls.upstream[:1]], set()
        for name in names:
            for module, heir in self.usage.program.search.heirs(name):
                modules.add(module)
                names += [heir] * (heir not in names)
        return modules - {base.module.name for cls in self.workers for base in cls.upstream}

    def is_dead(self, module: str) -> bool:
        """Whether `may_run` is false for all of it, which takes no parsing to tell."""
        return self._left_out(module) and module not in self._inherited_from

    @cached_property
    def _inherited_from(self) -> set[str]:
        return {base.module.name for base in self.usage.heirs if base}

    def _left_out(self, module: str) -> bool:
        other_runner = module.endswith("model_runner") and module not in self.imported
        return module in self._other_workers or other_runner or is_for_elsewhere(module)

    @cached_property
    def imported(self) -> set[str]:
        """A model runner of vLLM's is made by a worker, so it runs only if the plugin takes it up."""
        uses = self.usage.uses(Import).values()
        return {use.module for use in uses} | {
            f"{use.module}.{each.name}" for use in uses for each in use.names
        }

    def constructors(self, cls: Class, init: Function) -> list[Function] | None:
        """The constructors that run; None if one of them hands `self` to a constructor that is not known."""
        evaluate = cls.module.program.value
        chain = [init]
        for function in chain:
            for node in function.calls:
                initialises = "init" in spelling(node).lower()
                given_self = _is_given_self(node, function)
                if not initialises and not given_self:
                    continue
                through = node.receiver or node.callee
                callee = single(evaluate(node.callee, function.scope))
                if (
                    type(through) is nodes.Call
                    and spelling(through) == "super"
                    and spelling(node) == "__init__"
                ):
                    named = through.args and single(evaluate(through.args[0], function.scope))
                    after = named if isinstance(named, Class) else function.owner or cls
                    callee = cls.resolve_method("__init__", after)
                elif callee is None and initialises and given_self:
                    return None
                callee = callee.function if isinstance(callee, Method) else callee
                if not isinstance(callee, Function) or callee in chain:
                    continue
                if callee.name == "__init__" or (given_self and not callee.owner):
                    chain.append(callee)
        return chain

    def running(self, cls: Class, init: Function | None = None) -> list[Function]:
        """The methods that can run on an instance: those that someone else names, and what they use."""
        if (cls, init) not in self._running:
            methods = self._methods(cls)
            first = init or cls.resolve_method("__init__")
            found = (first and self.constructors(cls, first)) or methods["__init__"][:]
            methods.pop("__init__", None)
            found += [
                method for name, each in methods.items() if self._called_from_outside(name) for method in each
            ]
            reached = set(found)
            for function in found:
                for name in sorted(function.attributes_used & methods.keys()):
                    found += [method for method in methods[name] if method not in reached]
                    reached.update(methods[name])
            self._running[cls, init] = found
        return self._running[cls, init]

    @cached_property
    def _patched(self) -> dict[Module | Class, dict[str, Function]]:
        """The functions that the plugin puts into vLLM's modules and classes under no condition."""
        found: dict[Module | Class, dict[str, Function]] = defaultdict(dict)
        for patch in (patch for each in self.usage.patches.values() for patch in each):
            lasting = isinstance(patch.place.unit.scope, Module) and not patch.place.conditional
            if lasting and isinstance(patch.value, Function) and patch.value.module.in_plugin:
                found[patch.owner][patch.name] = patch.value
        return found

    def patch_in_place_of(self, function: Function) -> Function | None:
        """The patch that takes the function's place, if the plugin keeps no hold of the original."""
        code = self._patched.get(function.owner or function.module, {}).get(function.name)
        if code is None or code.calls_to(function):
            return None
        uses = self.usage.unit_of[code.module].uses if code.module in self.usage.unit_of else []
        return None if any(isinstance(use, Access) and use.name == function.name for use in uses) else code

    def _methods(self, cls: Class) -> dict[str, list[Function]]:
        """Each name's methods, nearest first, as far as the overrides pass the call on."""
        methods: dict[str, list[Function]] = defaultdict(list)
        passed_on: set[tuple[str, str]] = set()  # to "super" or to a class, and the method's name
        for base in cls.mro:
            patches = {} if base.module.in_plugin else self._patched.get(base, {})
            found = [(name, code) for name, code in patches.items() if name not in methods]
            for method in base.methods():
                name = method.name
                if name in methods and passed_on.isdisjoint({("super", name), (base.name, name)}):
                    continue
                if (
                    method in self.usage.unit_of
                    if base.module.in_plugin
                    else not self.patch_in_place_of(method)
                ):
                    found.append((name, method))
            passed_on -= {("super", name) for name, _ in found}
            passed_on |= {
                ("super", name) for to, name in passed_on if to == base.name and name not in base.names
            }
            for name, method in found:
                methods[name].append(method)
                if base is not cls.mro[-1]:  # it has nobody to pass a call on to, so it need not be parsed
                    passed_on |= _delegated(method)
        own = [method for each in methods.values() for method in each if method.module.in_plugin]
        if any(method.name in FORWARDS for method in own):
            used = {name for method in own for name in method.attributes_used}
            for name in DEVICE_FORWARDS - used:
                methods[name] = [method for method in methods[name] if method.module.in_plugin]
        return methods

    def _called_from_outside(self, name: str) -> bool:
        if name in self.usage.mentions or name in FORWARDS or name.startswith("__"):
            return True
        if name not in self._public:
            outside = r"""(?<!\bself)(?<!super\(\))[."']"""
            users = () if name.startswith("_") else self.usage.program.search.matching(name, outside)
            self._public[name] = any(not self._left_out(module) for module in users)
        return self._public[name]


def _delegated(function: Function) -> set[tuple[str, str]]:
    """The methods that a function calls on `super()` or on a class."""
    found = set()
    for call in function.calls:
        if call.receiver:
            receiver, name = spelling(call.receiver), spelling(call)
            if receiver == "super" or receiver[:1].isupper():
                found.add((receiver, name))
            if name == function.name and _is_given_self(call, function):  # a base class held in a variable
                found.add(("super", name))
    return found


def _is_given_self(call: nodes.Call, function: Function) -> bool:
    return any(is_name(first, function.receiver) for first in call.args[:1])
