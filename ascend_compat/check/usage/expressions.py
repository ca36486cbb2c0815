"""Evaluate the plugin's expressions in order, and note each use of vLLM."""

from __future__ import annotations

from collections.abc import Iterable

from ascend_compat.check.conventions import OPERATORS
from ascend_compat.check.infer.definitions import (
    Class,
    Function,
    Instance,
    Method,
    Subclass,
    Super,
    instance_of,
)
from ascend_compat.check.infer.evaluate import Evaluator, arguments_of, truth_of
from ascend_compat.check.infer.program import CATCHING_IMPORTS, Program
from ascend_compat.check.infer.scopes import Module, Scope
from ascend_compat.check.infer.values import (
    Const,
    Container,
    Either,
    External,
    Value,
    element,
    join,
    options,
    part,
    settled,
    single,
)
from ascend_compat.check.syntax import nodes
from ascend_compat.check.syntax.nodes import Expr, descend, is_name, spelling
from ascend_compat.check.syntax.signature import Arguments
from ascend_compat.check.usage.uses import (
    Access,
    Call,
    ClassUse,
    Decision,
    Fate,
    Import,
    Mode,
    Patch,
    Place,
    Unit,
)
from ascend_compat.declare.target import Target

_INSPECTORS = {"isinstance", "issubclass", "super", "typing.cast", "hasattr", "getattr"}


class Frame(Scope):
    """The local variables at one point of a unit. `home` is the unit's order-blind scope."""

    def __init__(self, home: Scope) -> None:
        super().__init__(home.module, home.parent if home.parent else home, home.prefix, ())
        self.home = home
        self.is_function, self.receiver, self.owner = home.is_function, home.receiver, home.owner
        self.env: dict[str, Value] = {}  # also "a.b" for an attribute narrowed by isinstance
        self.outer = self.module.looked_up if self.parent is self.module else {}

    def lookup(self, name: str) -> Value:
        if name in self.env:
            return self.env[name]
        if (value := self.outer.get(name)) is None and self.parent:
            value = self.outer[name] = self.parent.lookup(name)
        return value


def is_upstream(value: Value) -> bool:
    """Whether the value is vLLM's, or inherits from something that is."""
    if value is None:
        return False
    if isinstance(value, (Instance, Subclass, Super)):
        return bool(value.cls.upstream)
    if isinstance(value, Class):
        return bool(value.upstream)
    if isinstance(value, (Module, Function)):
        return not value.module.in_plugin
    if isinstance(value, Either):
        return any(map(is_upstream, value.options))
    return isinstance(value, Method) and not value.function.module.in_plugin


def _path(node: Expr) -> str | None:
    if type(node) is nodes.Attribute:
        base = _path(node.base)
        return base and f"{base}.{node.name}"
    return node.id if type(node) is nodes.Name else None


class UseRecorder(Evaluator):
    """Writes into one unit at a time."""

    program: Program

    def start(self, unit: Unit, home: Scope) -> None:
        self.unit = unit
        self.frame = Frame(home)
        self.conditional = False
        #: The modules and names that both sides of a branch import.
        self.unavoidable: frozenset[str] = frozenset()
        self.caught: frozenset[str] = frozenset()
        self.tested: set[str] = set()  # names that hasattr or getattr has asked about
        self.narrowed: set[str] = set()
        self.probes: list[object] | None = None  # of the branch's test that is being evaluated

    def decide(self, node: nodes.If | nodes.IfExp, scope: Scope) -> bool | None:
        outer, self.probes = self.probes, []
        answer = truth_of(self.noted(self.value(node.test, scope)))
        if self.probes:
            self.unit.decisions[node.line] = Decision(answer, is_branch=True, probes=tuple(self.probes))
        self.probes = outer
        return answer

    def gate(self, node: nodes.Call, scope: Scope) -> Value:
        value = self.noted(super().gate(node, scope))
        if self.probes is None:
            self.unit.decisions.setdefault(node.line, Decision(truth_of(value), is_branch=False))
        return value

    def noted(self, value: Value) -> Value:
        if self.probes is not None and type(value) is Const and value.probed:
            self.probes.append(bool(value.value))
        return value

    def place(self, line: int) -> Place:
        return Place(self.unit, line, self.conditional)

    def skip(self, unreached: Iterable[nodes.Node], scope: Scope) -> None:
        skipped = self.unit.skipped
        for node in descend(unreached):
            if type(node) is nodes.Name or type(node) is nodes.Attribute:
                skipped.add(spelling(node))
            elif type(node) is nodes.Import:
                skipped.add(node.module)
            elif type(node) is nodes.ImportFrom:
                source = scope.module.source_of(node)
                skipped.update([source], (f"{source}.{alias.name}" for alias in node.names))
            elif type(node) is nodes.Constant and isinstance(node.value, str):
                skipped.update(self._named_by(node.value))

    def _named_by(self, text: str) -> list[str]:
        """The modules and names that a string such as "package.module:Class" refers to."""
        if not self.program.plugin.owns(text):
            return [text] if text.isidentifier() else []
        dotted = Target.parse(text).dotted
        return [dotted.rpartition(".")[2], *_with_parents(dotted)]

    def on_Name(self, node: nodes.Name, scope: Scope) -> Value:
        self.unit.mentions.add(node.id)
        return Const(False) if node.id == "TYPE_CHECKING" else scope.lookup(node.id)

    def on_Constant(self, node: nodes.Constant, scope: Scope) -> Value:
        value = node.value
        if type(value) is str and " " not in value:
            self.unit.mentions.update(self._named_by(value))
            self.unit.strings.add(value)
        return Const(value)

    def on_Attribute(self, node: nodes.Attribute, scope: Scope) -> Value:
        return self.access(node, self._handlers[type(node.base)](node.base, scope), "read")

    def access(self, node: nodes.Attribute, base: Value, mode: Mode) -> Value:
        name = node.name
        self.unit.mentions.add(name)
        if name not in self.tested and "AttributeError" not in self.caught:
            if base is None:
                self.unit.untyped.setdefault(name, node.line)
            elif type(base) is External and name != "TYPE_CHECKING":
                return External(f"{base.name}.{name}")
            elif is_upstream(base):
                self.unit.uses.append(Access(self.place(node.line), base, name, node.base, mode))
            elif type(base) is Container and mode == "call" and (origin := self._origin(node.base)):
                self.unit.uses.append(Access(self.place(node.line), base, name, node.base, mode, origin))
        if type(base) is Class and (mode == "read" or name == "__init__") and base.resolve_method(name):
            self.unit.lenders.add(base)
        if name in self.narrowed and (path := _path(node)) in self.frame.env:
            return self.frame.env[str(path)]
        return None if mode == "write" or base is None else self.attribute(base, name)

    def _origin(self, node: Expr) -> str | None:
        """The place in vLLM that an attribute or an imported name stands for."""
        if type(node) is nodes.Name and (alias := self.program.alias(self.frame.module, node.id)):
            return None if alias.module.in_plugin else f"{alias.module.name}:{node.id}"
        if type(node) is not nodes.Attribute:
            return None
        holder = single(self.program.value(node.base, self.frame))
        if isinstance(holder, Instance) and (owner := holder.cls.owner_of(node.name)):
            return None if owner.module.in_plugin else f"{owner.target}.{node.name}"
        return f"{holder.name}:{node.name}" if isinstance(holder, Module) and not holder.in_plugin else None

    def passed(self, node: Expr, scope: Scope) -> Value:
        """Evaluate something that is stored, returned or given away."""
        value = self._handlers[type(node)](node, scope)
        if type(value) is Class or type(value) is Either:
            self.unit.handed_over.update(option for option in options(value) if isinstance(option, Class))
        return value

    def on_Call(self, node: nodes.Call, scope: Scope, fate: Fate = "used") -> Value:
        func, base = node.callee, None
        if type(func) is nodes.Attribute:
            base = self.value(func.base, scope)
            callees = self.access(func, base, "call")
        else:
            callees = self.value(func, scope)
        callee = single(callees)
        builtin = callee.name if type(callee) is External else None
        evaluate = self.value if builtin in _INSPECTORS else self.passed
        values = [evaluate(arg, scope) for arg in node.args]
        for keyword in node.keywords:
            self.passed(keyword.value, scope)
        if builtin and not builtin.startswith(OPERATORS):
            self._builtin(builtin, node, values)
        elif builtin or is_upstream(callees):
            place, guarded = self.place(node.line), "TypeError" in self.caught
            self.unit.uses.append(
                Call(place, callee or callees, node, arguments_of(node, scope), fate, guarded)
            )
        if type(callees) is Class or type(callees) is Either:
            self.unit.made.update(option for option in options(callees) if isinstance(option, Class))
        elif (
            type(base) is Container
            and base.keys
            and type(node.receiver) is nodes.Name
            and spelling(node) == "pop"
        ):
            self.frame.env[node.receiver.id] = Container("dict")
        return self.result(node, callee, base, scope)

    def _builtin(self, builtin: str, node: nodes.Call, values: list[Value]) -> None:
        line = node.line
        match builtin, values:
            case "isinstance" | "issubclass", [_, classes]:
                self.needs_class(node.args[1], classes, line, f"passes it to {builtin}")
            case "dataclasses.replace", [
                first,
                *_,
            ]:  # a call of the constructor, with the other fields filled in
                if is_upstream(made := single(first)) and isinstance(made, Instance):
                    arguments = Arguments(0, tuple(node.named), star=True, double_star=True)
                    self.unit.uses.append(
                        Call(self.place(line), Subclass(made.cls), node, arguments, "used", False)
                    )
            case "importlib.import_module", [Const(value=str(module)), *_]:
                self.imports(module, (), line)
            case ("hasattr", [_, Const(value=str(name)), *_]) | ("getattr", [_, Const(value=str(name)), _]):
                self.tested.add(name)
            case "getattr", [holder, Const(value=str(name)), *_]:
                self.access(nodes.Attribute(node.args[0], name, line), holder, "read")
            case "setattr", [holder, Const(value=str(name)), value]:
                self._store(nodes.Attribute(node.args[0], name, line), holder, value, line)

    def needs_class(self, node: Expr, value: Value, line: int, purpose: str) -> None:
        several = [(node, value)]
        if type(node) is nodes.Display and isinstance(value, Container) and value.items:
            several = list(zip(node.items, value.items, strict=True))
        for spelt, each in several:
            if is_upstream(each):
                self.unit.uses.append(ClassUse(self.place(line), each, spelling(spelt), purpose))

    def imports(self, module: str, names: tuple[nodes.Alias, ...], line: int) -> None:
        if self.program.vllm.owns(module):
            if self.caught.isdisjoint(CATCHING_IMPORTS):
                self.unit.uses.append(Import(self.place(line), module, names, self.unavoidable))
        elif self.program.plugin.owns(module):
            reached = [*_with_parents(module), *(f"{module}.{alias.name}" for alias in names)]
            self.unit.mentions.update(reached)
            self.unit.always_imports.update(
                self.unavoidable.intersection(reached) if self.conditional else reached
            )

    def assign(self, target: Expr, value: Value, line: int) -> None:
        frame = self.frame
        if type(target) is nodes.Name:
            frame.env[target.id] = settled(value) if target.id in frame.module.volatile else value
        elif type(target) is nodes.Display:
            for index, item in enumerate(target.items):
                self.assign(item, None if target.is_starred else part(value, index, len(target.items)), line)
        elif type(target) is nodes.Attribute:
            self._store(target, self.value(target.base, frame), value, line)
        elif type(target) is nodes.Subscript:
            match self.value(target.base, frame), self.value(target.index, frame), target.base:
                case External(name="sys.modules"), Const(value=str(key)), _:
                    self.program.injected_modules.add(key)
                case Container(type="dict") as holder, Const(value=str(key)), nodes.Name(id=name):
                    frame.env[name] = Container("dict", holder.element, keys=(*holder.keys, key))

    def _store(self, target: nodes.Attribute, base: Value, value: Value, line: int) -> None:
        self.frame.env.pop(_path(target) or "", None)
        self.program.assigned_attributes.add(target.name)
        if target.name in self.tested:
            self.unit.defaulted.add(target.name)
        owners = [owner for owner in options(base) if isinstance(owner, (Module, Class))]
        if not owners:
            self.access(target, base, "write")
        for owner in owners:
            if isinstance(value, Function) and isinstance(owner, Class) and value.module.in_plugin:
                replaced = owner.resolve_method(target.name)
                if value.receiver in ("self", "cls") or (replaced and not replaced.is_static):
                    value.installed_on = value.installed_on or owner
            self.unit.uses.append(Patch(self.place(line), owner, target.name, single(value)))

    def narrow(self, test: Expr, holds: bool) -> None:
        """Learn from an `isinstance` test that came out one way."""
        if type(test) is nodes.Not:
            self.narrow(test.operand, not holds)
        elif type(test) is nodes.BoolOp and test.is_and == holds:
            for operand in test.operands:
                self.narrow(operand, holds)
        elif (
            holds and type(test) is nodes.Call and is_name(test.callee, "isinstance") and len(test.args) == 2
        ):
            subject, kinds = test.args
            if path := _path(subject):
                classes = self.program.value(kinds, self.frame)
                listed = classes.items if isinstance(classes, Container) and classes.items else [classes]
                self.frame.env[path] = join([instance_of(cls) for cls in listed])
                self.narrowed.add(spelling(subject))

    def operand(self, node: Expr, earlier: tuple[Expr, ...], holding: bool, scope: Scope) -> Value:
        if not earlier:
            return self.noted(self.value(node, scope))
        outer, conditional = self.frame.env, self.conditional
        self.frame.env, self.conditional = dict(outer), True
        for test in earlier:
            self.narrow(test, holding)
        value = self.noted(self.value(node, scope))
        self.frame.env, self.conditional = self.frame.env | outer, conditional
        return value

    def on_Subscript(self, node: nodes.Subscript, scope: Scope) -> Value:
        self.value(node.index, scope)
        return super().on_Subscript(node, scope)

    def on_Dict(self, node: nodes.Dict, scope: Scope) -> Value:
        for entry in node.entries:
            if entry.key:
                self.value(entry.key, scope)
            self.passed(entry.value, scope)
        return super().on_Dict(node, scope)

    def on_Walrus(self, node: nodes.Walrus, scope: Scope) -> Value:
        value = self.frame.env[node.name] = self.value(node.value, scope)
        return value

    def on_Lambda(self, node: nodes.Lambda, scope: Scope) -> Value:
        function = Function(node.function, self.frame.home)
        outer, conditional = self.frame.env, self.conditional
        self.frame.env = {name: settled(value) for name, value in outer.items()}
        self.frame.env.update(dict.fromkeys(param.name for param in function.node.params))
        self.conditional = True
        (result,) = function.body
        assert type(result) is nodes.Return
        self.passed(result.value, scope)
        self.frame.env, self.conditional = outer, conditional
        return function

    def on_Comprehension(self, node: nodes.Comprehension, scope: Scope) -> Value:
        outer = self.frame.env
        self.frame.env = dict(outer)
        for clause in node.clauses:
            self.assign(clause.target, settled(element(self.value(clause.source, scope))), 0)
            for test in clause.tests:
                self.value(test, scope)
                self.narrow(test, True)
        made = self.value(node.element, scope)
        self.frame.env = outer
        return Container(node.kind, settled(part(made, 1, 2) if node.kind == "dict" else made))

    def on_Other(self, node: nodes.Other, scope: Scope) -> Value:
        for child in node.children:
            self._handlers[type(child)](child, scope)
        return None


def _with_parents(dotted: str) -> list[str]:
    parts = dotted.split(".")
    return [".".join(parts[: end + 1]) for end in range(len(parts))]
