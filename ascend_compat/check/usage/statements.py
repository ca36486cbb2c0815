"""Follow the plugin's statements along the paths that can run in one program."""

from __future__ import annotations

from collections import deque
from collections.abc import Sequence
from typing import NamedTuple

from ascend_compat.check.conventions import KERNEL
from ascend_compat.check.infer.annotations import annotated
from ascend_compat.check.infer.definitions import Class, Function, Instance
from ascend_compat.check.infer.program import Program
from ascend_compat.check.infer.scopes import Module
from ascend_compat.check.infer.values import Const, Container, Value, element, join, settled
from ascend_compat.check.syntax import nodes
from ascend_compat.check.syntax.nodes import Block, Expr, spelling
from ascend_compat.check.usage.expressions import UseRecorder
from ascend_compat.check.usage.uses import Unit


def walk(program: Program, walked: Sequence[Unit] = ()) -> list[Unit]:
    """Every module, class and function of the plugin whose definition can run.

    A function that was `walked` beside another vLLM and used nothing of it has nothing to compare, so what
    it mentions is taken from there.
    """
    parents = {unit.parent for unit in walked}
    aloof = {_place(unit): unit for unit in walked if unit.is_aloof and unit not in parents}
    walker = _Walker(program)
    walker.pending = deque(
        Unit(module, None) for name in program.plugin.files if (module := program.module(name))
    )
    units: list[Unit] = []
    late: deque[Unit] = deque()
    while walker.pending or late:
        unit = (walker.pending or late).popleft()
        scope = unit.scope
        if aloof and (twin := aloof.get(_place(unit))):
            unit.mentions, unit.strings = twin.mentions, twin.strings
            units.append(unit)
            continue
        if (
            walker.pending
            and isinstance(scope, Function)
            and not scope.owner
            and scope.receiver in ("self", "cls")
        ):
            late.append(unit)  # its class is known only once the patch that installs it has been seen
            continue
        try:
            walker.run(unit)
        except RecursionError:
            program.plugin.unreadable[scope.module.file] = "nested too deeply"
        units.append(unit)
    return units


def _place(unit: Unit) -> object:
    scope = unit.scope
    return scope.module.name, scope.name, isinstance(scope, Module) or scope.line


class _Branch(NamedTuple):
    """A block, with the test that led to it and how that came out."""

    body: Block
    test: Expr | None = None
    holds: bool = True


class _Walker(UseRecorder):
    """Has a `do_` method for each kind of statement. One that returns False ends the block."""

    pending: deque[Unit]

    def run(self, unit: Unit) -> None:
        scope = unit.scope
        self.start(unit, scope.scope if isinstance(scope, Function) else scope)
        if isinstance(scope, Function):
            if KERNEL in scope.decorators:
                return  # a Triton kernel's body is not Python, and cannot use vLLM
            self.frame.env = {param.name: scope.parameter(param) for param in scope.node.params}
        self.block(scope.body)

    def block(self, body: Block) -> bool:
        """Follow a block, and say whether control can reach its end."""
        for index, node in enumerate(body):
            if _STATEMENTS[type(node)](self, node) is False:
                if rest := body[index + 1 :]:
                    self.skip(rest, self.frame)
                return False
        return True

    def branches(self, *paths: _Branch) -> bool:
        """Follow alternatives, and merge their variables."""
        start, conditional, ends = self.frame.env, self.conditional, []
        for body, test, holds in paths:
            self.frame.env, self.conditional = dict(start), True
            if test:
                self.narrow(test, holds)
            if self.block(body):
                ends.append(self.frame.env)
        self.conditional = conditional or len(ends) < len(paths)
        merged, *others = ends or [start]
        self.frame.env = merged
        for env in others:
            for name in [name for name in merged if name not in env]:
                if "." in name:
                    del merged[name]
                else:
                    merged[name] = settled(merged[name])
            for name, value in env.items():
                if name in merged:
                    if merged[name] is not value:
                        merged[name] = join((merged[name], value))
                elif "." not in name:
                    merged[name] = settled(value)
        return bool(ends)

    def perhaps(self, body: Block) -> None:
        self.branches(_Branch(body), _Branch(()))

    def do_Evaluate(self, node: nodes.Evaluate) -> None:
        if type(node.value) is nodes.Call:
            self.on_Call(node.value, self.frame, "ignored")
        else:
            self.value(node.value, self.frame)

    def do_Assign(self, node: nodes.Assign) -> None:
        source, first = node.value, node.targets[0]
        value: Value = None
        if type(source) is nodes.Call:
            count = len(first.items) if type(first) is nodes.Display and not first.is_starred else 0
            value = self.on_Call(source, self.frame, count or "used")
        elif source:
            local = self.frame.is_function and type(first) is nodes.Name
            value = (self.value if local else self.passed)(source, self.frame)
        if node.annotation and not _tells_more_than_its_type(value):
            value = annotated(node.annotation, self.frame) or value
        for target in node.targets:
            if source or type(target) is nodes.Name:
                self.assign(target, value, node.line)

    def do_Import(self, node: nodes.Import) -> None:
        self.imports(node.module, (), node.line)
        self.frame.env[node.alias or node.bound_module] = self.program.import_module(node.bound_module)

    def do_ImportFrom(self, node: nodes.ImportFrom) -> None:
        source = self.frame.module.source_of(node)
        names = tuple([alias for alias in node.names if alias.name != "*"])
        self.imports(source, names, node.line)
        for alias in names:
            if alias.bound_as != alias.name:
                self.unit.mentions.add(alias.name)
            self.frame.env[alias.bound_as] = self.program.imported(source, alias.name)

    def do_Def(self, node: nodes.Def | nodes.ClassDef) -> None:
        for decorator in node.decorators:
            self.value(decorator, self.frame)
        defined = self.frame.env[node.name] = self.program.define(node, self.frame.home)
        self.pending.append(Unit(defined, self.unit, conditional=self.conditional))
        if isinstance(defined, Class) and any("register" in name for name in defined.decorators):
            self.unit.handed_over.add(defined)

    def do_ClassDef(self, node: nodes.ClassDef) -> None:
        for base in node.bases:
            self.needs_class(base, self.value(base, self.frame), node.line, "subclasses it")
        self.do_Def(node)

    def do_If(self, node: nodes.If) -> bool:
        answer = self.decide(node, self.frame)
        if answer is None:
            if node.other and not self.conditional:
                self.unavoidable |= self._always_imported([node])
            return self.branches(_Branch(node.body, node.test), _Branch(node.other, node.test, holds=False))
        if spelling(node.test) != "TYPE_CHECKING":
            self.skip(node.other if answer else node.body, self.frame)
        return self.block(node.body if answer else node.other)

    def _always_imported(self, block: Sequence[nodes.Statement]) -> set[str]:
        found: set[str] = set()
        for node in block:
            if type(node) is nodes.Import:
                found.add(node.module)
            elif type(node) is nodes.ImportFrom:
                source = self.frame.module.source_of(node)
                found.update([source], (f"{source}.{alias.name}" for alias in node.names))
            elif type(node) is nodes.If:
                found |= self._always_imported(node.body) & self._always_imported(node.other)
        return found

    def do_Loop(self, node: nodes.Loop) -> None:
        env, target = self.frame.env, node.target
        items = self.value(node.source, self.frame) if target else None
        for name in node.rebound:
            if isinstance(env.get(name), Const):
                env[name] = None
        if (
            target
            and type(node.source) is nodes.Display
            and isinstance(items, Container)
            and _unrollable(items)
        ):
            for item in items.items or ():
                self.assign(target, item, 0)
                self.perhaps(node.body)
        else:
            if target:
                self.assign(target, settled(element(items)), 0)
            else:
                self.value(node.source, self.frame)
            self.perhaps(node.body)
        for name in node.rebound:  # a `break` leaves with values that no branch's end shows
            self.frame.env[name] = settled(self.frame.env.get(name))
        if node.other:
            self.perhaps(node.other)

    def do_With(self, node: nodes.With) -> bool:
        caught = self.caught
        for manager in node.managers:
            self.value(manager.value, self.frame)
            if type(manager.value) is nodes.Call and spelling(manager.value) == "suppress":
                self.caught |= set(map(spelling, manager.value.args))
            if manager.target:
                self.assign(manager.target, None, 0)
        ends = self.block(node.body) or self.caught != caught
        self.caught = caught
        return ends

    def do_Try(self, node: nodes.Try) -> bool:
        first, *others = blocks = self.program.try_outcome(node, self.frame.module)
        for block in (node.body, node.other, *(handler.body for handler in node.handlers)):
            if block not in blocks:
                self.skip(block, self.frame)
        self.frame.env.update(dict.fromkeys(handler.name for handler in node.handlers if handler.name))
        if first == node.body + node.other:
            swallowed = frozenset(name for each in node.handlers if not each.reraises for name in each.caught)
            first = (nodes.Guarded(node.body, swallowed), *node.other)
        ends = self.branches(*map(_Branch, [first, *others])) if others else self.block(first)
        return self.block(node.final) and ends

    def do_Guarded(self, node: nodes.Guarded) -> bool:
        caught, self.caught = self.caught, self.caught | node.caught
        ends = self.block(node.body)
        self.caught = caught
        return ends

    def do_Return(self, node: nodes.Return) -> bool:
        if type(node.value) is nodes.Call:
            self.on_Call(node.value, self.frame, "returned")
        else:
            self.passed(node.value, self.frame)
        return False

    def do_Leave(self, node: nodes.Leave) -> bool:
        self.value(node.value, self.frame)
        return False

    def do_Assert(self, node: nodes.Assert) -> None:
        self.value(node.test, self.frame)
        self.narrow(node.test, True)


_STATEMENTS = {getattr(nodes, name[3:]): do for name, do in vars(_Walker).items() if name.startswith("do_")}


def _tells_more_than_its_type(value: Value) -> bool:
    return isinstance(value, Instance) or bool(getattr(value, "probed", False) or getattr(value, "keys", ()))


def _unrollable(items: Container) -> bool:
    """Whether a loop is over a few modules or classes, as when one patch goes to several places."""
    return bool(items.items) and all(isinstance(item, (Module, Class)) for item in items.items or ())
