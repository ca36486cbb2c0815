"""Follows the value of a setting from the field that holds it to the functions that act on it.

Checking a value, hashing it and logging it are not acts. A value that is copied into another field, parameter
or result is followed only if that is new as well: the plugin was written with the old ones in view.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from ascend_compat.check.conventions import names_other_hardware
from ascend_compat.check.infer.definitions import Class, Function, Instance, Method, functions_in
from ascend_compat.check.infer.program import Program
from ascend_compat.check.infer.scopes import Module, Scope
from ascend_compat.check.infer.values import options, single
from ascend_compat.check.syntax import nodes
from ascend_compat.check.syntax.nodes import Block, Expr, Node, spelling, text_of
from ascend_compat.check.syntax.search import Search

_RARE = 12  # a word that no more files have is taken to mean one thing
_HOLDERS = 12  # copies of one setting that are worth following
_BOOKKEEPING = {"compute_hash", "__repr__", "__str__", "add_cli_args"}
_LOOKUPS = {"getattr", "getenv", "get"}
_BEHIND_THE_SERVER = re.compile(r"\.(v1|models?|model_executor)\.")  # never sees the server's own objects


class Field(NamedTuple):
    """An attribute, or the result of a method or function."""

    name: str
    owner: Class | None
    kept_as: str | None = None
    """The usual name for an instance of the owner, such as `eplb_config`."""
    inner: frozenset[str] = frozenset()
    """Its own fields. They are settings too, and to read one is not to read the whole."""


class Parameter(NamedTuple):
    name: str
    function: str
    """A bare name, so that an interface stands for its implementations. A constructor has its class's."""


class Variable(NamedTuple):
    name: str
    declared_in: str


Holder = Field | Parameter | Variable
Uses = Counter[Function | Module]


class Read(NamedTuple):
    """What one function, or the top of one module, does with the value in a holder."""

    code: Function | Module
    holder: Holder
    uses: int
    """How many times it names the value."""
    copies: list[Holder]
    acts: bool
    """False if it only copies the value to other new holders."""
    guarded: bool
    """Whether every use lies behind a test for another vendor's device."""


def follow(
    start: Holder, old: Program, new: Program, runs: Callable[[Function | Module], bool]
) -> list[Read]:
    """Return vLLM's reads of a setting, and of the copies that are made by code that `runs`."""
    holders, found = [start], []
    for holder in holders:
        for code, body in _bodies(holder, new, _modules(holder, new.search)):
            fresh = [copy for copy in body.copies if _is_new(copy, old)]
            acts = body.acts or len(fresh) < len(body.copies)
            found.append(Read(code, holder, body.uses, body.copies, acts, not body.unguarded))
            if fresh and body.unguarded and runs(code):
                holders += [copy for copy in fresh if copy not in holders][: _HOLDERS - len(holders)]
    return found


def uses_in_plugin(holder: Holder, program: Program) -> Uses:
    """Return how often each function of the plugin's uses the value in a holder."""
    modules = _modules(holder, program.plugin_search)
    return Counter({code: body.uses for code, body in _bodies(holder, program, modules)})


def _is_new(holder: Holder, old: Program) -> bool:
    if not old.search.frequency(holder.name):
        return True
    if isinstance(holder, Field) and holder.owner:
        before = old.find(holder.owner.target)
        if isinstance(before, Class):
            return not before.owner_of(holder.name)
        return not old.search.defining(holder.owner.name)
    if isinstance(holder, Parameter):
        return set(old.search.mentioning(holder.name)).isdisjoint(old.search.mentioning(holder.function))
    return False


def _modules(holder: Holder, search: Search) -> list[str]:
    modules = search.mentioning(holder.name)
    if isinstance(holder, Field) and holder.owner and ".entrypoints." in holder.owner.module.name:
        modules = [each for each in modules if not _BEHIND_THE_SERVER.search(each)]
    if isinstance(holder, Variable):
        return [each for each in modules if each != holder.declared_in]
    if isinstance(holder, Parameter):
        words = [holder.function]
    elif holder.owner and len(modules) > _RARE:
        words = [holder.owner.name, holder.kept_as or _snake_case(holder.owner.name)]
    else:
        return modules
    near = {module for word in words for module in search.mentioning(word)}
    return [each for each in modules if each in near]


def _snake_case(name: str) -> str:
    return "".join(f"_{c.lower()}" if c.isupper() else c for c in name).removeprefix("_")


def _bodies(
    holder: Holder, program: Program, modules: list[str]
) -> Iterator[tuple[Function | Module, _Body]]:
    for module in filter(None, map(program.module, modules)):
        found: list[Function | Module] = [module] if isinstance(holder, Variable) else []
        found += [each for each in functions_in(module, [holder.name]) if _may_use(each, holder)]
        for code in found:
            body = _Body(code, holder, program)
            body.block(code.body, governed=False)
            if body.acts or body.copied:
                yield code, body


def _may_use(function: Function, holder: Holder) -> bool:
    if isinstance(holder, Parameter):
        name = function.owner.name if function.owner and function.name == "__init__" else function.name
        return name == holder.function and holder.name in function.signature.named
    if function.name in _BOOKKEEPING:
        return False
    is_attribute = isinstance(holder, Field) and holder.owner is not None
    if is_attribute and not function.has_word("getattr"):
        return holder.name in function.attributes_used
    return function.names(holder.name)


def _is_logging(call: nodes.Call) -> bool:
    return bool(call.receiver and spelling(call.receiver) in ("logger", "warnings"))


def _needs_other_hardware(test: Expr) -> bool:
    """Return whether a test holds only on another vendor's device."""
    if type(test) is nodes.BoolOp:
        return (any if test.is_and else all)(map(_needs_other_hardware, test.operands))
    name = spelling(test)
    return (
        type(test) is nodes.Call and name.startswith("is_") and ("cuda" in name or names_other_hardware(name))
    )


class _Body:
    """Walks one function. A statement is `governed` if the value decides whether it runs."""

    def __init__(self, code: Function | Module, holder: Holder, program: Program) -> None:
        self.code, self.holder, self.program = code, holder, program
        self.scope: Scope = code.scope if isinstance(code, Function) else code
        self.locals: set[str] = set()
        self.met_holder = False  # in the expression being walked, as opposed to a local copy of it
        self.copies: list[Holder] = []
        self.acts = False
        self.copied = False
        self.uses = 0
        self.guarded = False
        self.unguarded = False
        is_global = isinstance(holder, Field) and not holder.owner and holder.name not in self.scope.names
        self.is_named = is_global or isinstance(holder, Parameter)  # a bare name can be the holder

    def note(self, copy: Holder | None = None) -> None:
        """Record a copy, or else an act."""
        self.copied |= copy is not None
        self.unguarded |= not self.guarded
        if copy is None:
            self.acts = True
        elif copy != self.holder:
            self.copies.append(copy)

    def block(self, body: Block, governed: bool) -> None:
        guarded = self.guarded
        for node in body:
            value = node.value if type(node) is nodes.Assign or type(node) is nodes.Return else None
            self.guarded = guarded or (type(value) is nodes.BoolOp and _needs_other_hardware(value))
            if type(node) is nodes.If:
                governed = self.branch(node, governed)
            elif type(node) is nodes.Assign:
                self.met_holder = False
                if node.value and (self.carries(node.value) or governed):
                    self.assign(node.targets)
            elif type(node) is nodes.Return:
                if (self.carries(node.value) or governed) and node.value != nodes.Constant(None):
                    self.note(self.result())
            elif type(node) is nodes.Evaluate:
                logs = type(node.value) is nodes.Call and _is_logging(node.value)
                if not logs and (self.carries(node.value) or governed):
                    self.note()
            elif type(node) is nodes.Leave:
                if governed and not node.raises:
                    self.note()
            elif type(node) is nodes.Loop:
                self.block(node.body + node.other, self.carries(node.source) or governed)
            elif type(node) is nodes.With:
                if any(self.carries(manager.value) for manager in node.managers):
                    self.note()
                self.block(node.body, governed)
            elif type(node) is nodes.Try:
                self.block(node.body + node.other + node.final, governed)
            elif type(node) is nodes.Def:
                self.block(node.body, governed=False)
        self.guarded = guarded

    def branch(self, node: nodes.If, governed: bool) -> bool:
        """Walk both sides, and return whether the statements after them are governed."""
        guarded = self.guarded
        self.guarded |= _needs_other_hardware(node.test)
        decides = self.carries(node.test)
        if not any(type(last) is nodes.Leave and last.raises for last in node.body[-1:]):
            self.block(node.body, governed or decides)
        if not decides:
            self.guarded = guarded
        self.block(node.other, governed or decides)
        self.guarded = guarded
        return governed or (decides and any(type(last) is nodes.Return for last in node.body[-1:]))

    def assign(self, targets: Iterable[Expr]) -> None:
        for target in targets:
            if type(target) is nodes.Display:
                self.assign(target.items)
            elif type(target) is nodes.Name and self.is_alias(target.id):
                self.locals.add(target.id)
            elif type(target) is nodes.Attribute:
                base = single(self.program.value(target.base, self.scope))
                self.note(Field(target.name, base.cls if isinstance(base, Instance) else None))
            else:
                self.note()

    def is_alias(self, name: str) -> bool:
        """A local that is computed from other locals is not followed, since nearly all of them would be."""
        is_local = self.scope.is_function and name not in self.scope.module.volatile
        return is_local and self.met_holder and not self.guarded

    def result(self) -> Field | None:
        if isinstance(self.code, Function) and not self.code.decorators & {"get", "post"}:
            return Field(self.code.name, self.code.owner)
        return None

    def carries(self, node: Node) -> bool:
        """Return whether an expression depends on the value, and note the copies that its calls make."""
        if type(node) is nodes.Name:
            self.uses += node.id in self.locals
            return node.id in self.locals or self.met(self.is_named and node.id == self.holder.name)
        if type(node) is nodes.Attribute:
            if self.met(node.name == self.holder.name and self.is_held_by(node.base)):
                return True
            inner = isinstance(self.holder, Field) and node.name in self.holder.inner
            return not inner and self.carries(node.base)
        if type(node) is nodes.Call:
            return self.call(node)
        answers = [self.carries(child) for child in nodes.children(node)]  # each may note a copy
        return any(answers)

    def met(self, is_holder: bool) -> bool:
        self.met_holder |= is_holder
        self.uses += is_holder
        return is_holder

    def is_held_by(self, base: Expr) -> bool:
        """Return whether the attribute of the holder's name on this expression is the holder."""
        if not isinstance(self.holder, Field):
            return isinstance(self.holder, Variable)
        owner = self.holder.owner
        if owner is None:
            return True
        known = [
            each.cls for each in options(self.program.value(base, self.scope)) if isinstance(each, Instance)
        ]
        if known:
            return any(owner in cls.mro or cls in owner.mro for cls in known)
        usual = (self.holder.kept_as, _snake_case(owner.name), "config", "request", "params", "args")
        return self.program.search.frequency(self.holder.name) <= _RARE or spelling(base) in usual

    def call(self, node: nodes.Call) -> bool:
        if _is_logging(node):
            return False
        if spelling(node) in _LOOKUPS and self.holder.name in map(text_of, node.args[:2]):
            return self.met(self.is_held_by(node.args[0]))
        given: list[int | str | None] = [place for place, each in enumerate(node.args) if self.carries(each)]
        given += [each.name for each in node.keywords if self.carries(each.value)]
        copies = [self.receiver(node, argument) for argument in given]
        for copy in filter(None, copies):
            self.note(copy)
        return self.carries(node.callee) or None in copies

    def receiver(self, node: nodes.Call, argument: int | str | None) -> Holder | None:
        """Return the field or parameter that an argument lands in, if the callee is a class or a method."""
        callee = single(self.program.value(node.callee, self.scope))
        if isinstance(callee, Class):
            signature = callee.constructor.signature if callee.constructor else None
        elif isinstance(callee, Method) and callee.function.owner is not self.scope.owner:
            signature = callee.function.method_signature
        else:
            return None
        if isinstance(argument, int):
            argument = next(iter(signature.positional[argument:]), None) if signature else None
        if argument is None:
            return None
        if isinstance(callee, Method):
            return Parameter(argument, callee.function.name)
        init = callee.resolve_method("__init__")
        return Parameter(argument, init.owner.name) if init and init.owner else Field(argument, callee)
