"""Evaluate the plugin's expressions in order, and note each use of vLLM."""

from __future__ import annotations

from ascend_compat.check.definitions import Class, Function
from ascend_compat.check.evaluate import Evaluator
from ascend_compat.check.scopes import Module, Scope
from ascend_compat.check.signature import Arguments
from ascend_compat.check.summary import Node, descend, spelling
from ascend_compat.check.uses import Access, Call, ClassUse, Import, Patch, Place, Unit
from ascend_compat.check.values import (
    Const,
    Container,
    Either,
    External,
    Instance,
    Method,
    Subclass,
    Super,
    Value,
    element,
    join,
    options,
    part,
    settled,
    single,
)

_ISINSTANCE = ("call", ("name", "isinstance"))
_INSPECTORS = {"isinstance", "issubclass", "super", "typing.cast", "hasattr", "getattr"}


class Frame(Scope):
    """The local variables at one point of a unit. `home` is the unit's order-blind scope."""

    def __init__(self, home: Scope) -> None:
        super().__init__(home.module, home.parent if home.parent else home, home.prefix, ())
        self.home = home
        self.function = home.function
        self.env: dict[str, Value] = {}  # also "a.b" for an attribute narrowed by isinstance
        self.outer = self.module.looked_up if self.parent is self.module else {}

    def lookup(self, name: str) -> Value:
        if name in self.env:
            return self.env[name]
        if (value := self.outer.get(name)) is None and self.parent:
            value = self.outer[name] = self.parent.lookup(name)
        return value


def arguments_of(node: Node, scope: Scope) -> Arguments:
    stars = [arg[0] == "star" for arg in node[2]]
    keywords = [key for key, _, _ in node[3] if key]
    spread = [
        single(scope.module.world.evaluator.value(value, scope)) for key, value, _ in node[3] if not key
    ]
    keywords += [key for value in spread if isinstance(value, Container) for key in value.keys]
    return Arguments(
        stars.index(True) if any(stars) else len(stars), tuple(keywords), any(stars), bool(spread)
    )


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


def _path(node: Node) -> str | None:
    if node[0] == "attr":
        base = _path(node[1])
        return base and f"{base}.{node[2]}"
    return str(node[1]) if node[0] == "name" else None


class Observer(Evaluator):
    def start(self, unit: Unit, home: Scope) -> None:
        self.unit = unit
        self.frame = Frame(home)
        self.conditional = False
        self.caught: frozenset[str] = frozenset()
        self.tested: set[str] = set()  # names that hasattr or getattr has asked about
        self.narrowed: set[str] = set()

    def place(self, line: int) -> Place:
        return Place(self.unit, line, self.conditional)

    def skip(self, node: Node, scope: Scope) -> None:
        skipped = self.unit.skipped
        for inner in descend(node):
            if inner[0] in ("name", "attr") and len(inner) in (2, 4):
                skipped.add(spelling(inner))
            elif inner[0] == "import" and len(inner) == 4:
                skipped.add(inner[1])
            elif inner[0] == "from" and len(inner) == 5:
                source = scope.module.absolute(inner[1], inner[2])
                skipped.update([source], (f"{source}.{name}" for name, _, _ in inner[3]))
            elif inner[0] == "const" and isinstance(inner[-1], str):
                skipped.update(self._named_by(inner[-1]))

    def _named_by(self, text: str) -> list[str]:
        """The modules and names that a string such as "package.module:Class" refers to."""
        if not self.world.plugin.owns(text):
            return [text] if text.isidentifier() else []
        parts = text.replace(":", ".").split(".")
        return [parts[-1], *(".".join(parts[: end + 1]) for end in range(len(parts)))]

    def on_name(self, node: Node, scope: Scope) -> Value:
        self.unit.mentions.add(node[1])
        return Const(False) if node[1] == "TYPE_CHECKING" else scope.lookup(node[1])

    def on_const(self, node: Node, scope: Scope) -> Value:
        if type(node[1]) is str and " " not in node[1]:
            self.unit.mentions.update(self._named_by(node[1]))
            self.unit.strings.add(node[1])
        return Const(node[1])

    def on_attr(self, node: Node, scope: Scope) -> Value:
        return self.access(node, self._handlers[node[1][0]](node[1], scope), "read")

    def access(self, node: Node, base: Value, mode: str) -> Value:
        _, through, name, line = node
        self.unit.mentions.add(name)
        if name not in self.tested and "AttributeError" not in self.caught:
            if base is None:
                self.unit.untyped.setdefault(name, line)
            elif type(base) is External and name != "TYPE_CHECKING":
                return External(f"{base.name}.{name}")
            elif is_upstream(base):
                self.unit.uses.append(Access(self.place(line), base, name, through, mode))
            elif type(base) is Container and mode == "call" and (origin := self._origin(through)):
                self.unit.uses.append(Access(self.place(line), base, name, through, mode, origin))
        if type(base) is Class and (mode == "read" or name == "__init__") and base.resolve_method(name):
            self.unit.lenders.add(base)
        if name in self.narrowed and (path := _path(node)) in self.frame.env:
            return self.frame.env[str(path)]
        return None if mode == "write" else self.attribute(base, name)

    def _origin(self, node: Node) -> str | None:
        """The place in vLLM that an attribute or an imported name stands for."""
        if node[0] == "name" and (alias := self.world.alias(self.frame.module, node[1])):
            return None if alias[0].in_plugin else f"{alias[0].name}:{node[1]}"
        holder = single(self.world.evaluator.value(node[1], self.frame)) if node[0] == "attr" else None
        if isinstance(holder, Instance) and (owner := holder.cls.owner_of(node[2])):
            return None if owner.module.in_plugin else f"{owner.target}.{node[2]}"
        return f"{holder.name}:{node[2]}" if isinstance(holder, Module) and not holder.in_plugin else None

    def passed(self, node: Node, scope: Scope) -> Value:
        """Evaluate something that is stored, returned or given away."""
        value = self._handlers[node[0]](node, scope)
        if type(value) is Class or type(value) is Either:
            self.unit.handed_over.update(option for option in options(value) if isinstance(option, Class))
        return value

    def on_call(self, node: Node, scope: Scope, result: int | str = "used") -> Value:
        _, func, args, keywords, line, _ = node
        base = self.value(func[1], scope) if func[0] == "attr" else None
        callees = self.access(func, base, "call") if func[0] == "attr" else self.value(func, scope)
        callee = single(callees)
        builtin = callee.name if isinstance(callee, External) else None
        values = [(self.value if builtin in _INSPECTORS else self.passed)(arg, scope) for arg in args]
        for _, value, _ in keywords:
            self.passed(value, scope)
        if builtin:
            self._builtin(builtin, node, values)
        elif is_upstream(callees):
            guarded = "TypeError" in self.caught
            self.unit.uses.append(
                Call(self.place(line), callee or callees, node, arguments_of(node, scope), result, guarded)
            )
        if type(callees) in (Class, Either):
            self.unit.made.update(option for option in options(callees) if isinstance(option, Class))
        elif isinstance(base, Container) and base.keys and func[2] == "pop" and func[1][0] == "name":
            self.frame.env[func[1][1]] = Container("dict")
        return self.result(node, callee, base, scope)

    def _builtin(self, builtin: str, node: Node, values: list[Value]) -> None:
        args, line = node[2], node[4]
        texts = [value.value if isinstance(value, Const) else None for value in values[:2]]
        if builtin in ("isinstance", "issubclass") and len(args) == 2:
            self.needs_class(args[1], values[1], line, f"passes it to {builtin}")
        elif builtin == "dataclasses.replace" and values and is_upstream(made := single(values[0])):
            if isinstance(made, Instance):  # a call of the constructor, with the other fields filled in
                arguments = Arguments(0, tuple(key for key, _, _ in node[3] if key), True, True)
                self.unit.uses.append(
                    Call(self.place(line), Subclass(made.cls), node, arguments, "used", False)
                )
        elif builtin == "importlib.import_module" and texts and isinstance(texts[0], str):
            self.imports(texts[0], (), line)
        elif len(texts) == 2 and isinstance(name := texts[1], str):
            if builtin == "hasattr" or (builtin == "getattr" and len(args) == 3):
                self.tested.add(name)
            elif builtin == "getattr":
                self.access(("attr", args[0], name, line), values[0], "read")
            elif builtin == "setattr" and len(args) == 3:
                self._store(("attr", args[0], name, line), values[0], values[2], line)

    def needs_class(self, node: Node, value: Value, line: int, purpose: str) -> None:
        several = node[0] == "seq" and isinstance(value, Container) and value.items
        for spelt, each in zip(node[2], several, strict=True) if several else [(node, value)]:
            if is_upstream(each):
                self.unit.uses.append(ClassUse(self.place(line), each, spelling(spelt), purpose))

    def imports(self, module: str, names: tuple[tuple[str, int], ...], line: int) -> None:
        if self.world.vllm.owns(module):
            if self.caught.isdisjoint(("ImportError", "ModuleNotFoundError", "Exception", "BaseException")):
                self.unit.uses.append(Import(self.place(line), module, names))
        elif self.world.plugin.owns(module):
            reached = [*self._named_by(module)[1:], *(f"{module}.{name}" for name, _ in names)]
            self.unit.mentions.update(reached)
            if not self.conditional:
                self.unit.always_imports.update(reached)

    def assign(self, target: Node, value: Value, line: int) -> None:
        frame = self.frame
        if target[0] == "name":
            frame.env[target[1]] = settled(value) if target[1] in frame.module.volatile else value
        elif target[0] == "seq":
            starred = any(item[0] == "star" for item in target[2])
            for index, item in enumerate(target[2]):
                self.assign(item, None if starred else part(value, index, len(target[2])), line)
        elif target[0] == "attr":
            self._store(target, self.value(target[1], frame), value, line)
        elif target[0] == "item":
            holder, key = self.value(target[1], frame), self.value(target[2], frame)
            if isinstance(key, Const) and isinstance(key.value, str):
                if holder == External("sys.modules"):
                    self.world.injected_modules.add(key.value)
                elif isinstance(holder, Container) and holder.type == "dict" and target[1][0] == "name":
                    frame.env[target[1][1]] = Container(
                        "dict", holder.element, keys=(*holder.keys, key.value)
                    )

    def _store(self, target: Node, base: Value, value: Value, line: int) -> None:
        self.frame.env.pop(_path(target) or "", None)
        self.world.assigned_attributes.add(target[2])
        if target[2] in self.tested:
            self.unit.defaulted.add(target[2])
        owners = [owner for owner in options(base) if isinstance(owner, (Module, Class))]
        if not owners:
            self.access(target, base, "write")
        for owner in owners:
            if isinstance(value, Function) and isinstance(owner, Class) and value.module.in_plugin:
                replaced = owner.resolve_method(target[2])
                if value.receiver in ("self", "cls") or (replaced and not replaced.is_static):
                    value.installed_on = value.installed_on or owner
            self.unit.uses.append(Patch(self.place(line), owner, target[2], single(value)))

    def narrow(self, test: Node, holds: bool) -> None:
        """Learn from an `isinstance` test that came out one way."""
        if test[0] == "not":
            self.narrow(test[1], not holds)
        elif test[0] == "bool" and test[1] == holds:
            for operand in test[2]:
                self.narrow(operand, holds)
        elif holds and test[:2] == _ISINSTANCE and len(test[2]) == 2 and (path := _path(test[2][0])):
            classes = self.world.evaluator.value(test[2][1], self.frame)
            listed = classes.items if isinstance(classes, Container) and classes.items else [classes]
            self.frame.env[path] = join([self.world.instance_of(cls) for cls in listed])
            self.narrowed.add(spelling(test[2][0]))

    def operand(self, node: Node, earlier: Node, holding: bool, scope: Scope) -> Value:
        if not earlier:
            return self.value(node, scope)
        outer, conditional = self.frame.env, self.conditional
        self.frame.env, self.conditional = dict(outer), True
        for test in earlier:
            self.narrow(test, holding)
        value = self.value(node, scope)
        self.frame.env, self.conditional = self.frame.env | outer, conditional
        return value

    def on_item(self, node: Node, scope: Scope) -> Value:
        self.value(node[2], scope)
        return super().on_item(node, scope)

    def on_dict(self, node: Node, scope: Scope) -> Value:
        for key, value in node[1]:
            if key:
                self.value(key, scope)
            self.passed(value, scope)
        return super().on_dict(node, scope)

    def on_walrus(self, node: Node, scope: Scope) -> Value:
        value = self.frame.env[node[1]] = self.value(node[2], scope)
        return value

    def on_lambda(self, node: Node, scope: Scope) -> Value:
        function = Function(node[1], self.frame.home)
        outer, conditional = self.frame.env, self.conditional
        self.frame.env = {name: settled(value) for name, value in outer.items()}
        self.frame.env.update(dict.fromkeys(param.name for param in function.signature.params))
        self.conditional = True
        self.passed(function.body[0][1], scope)
        self.frame.env, self.conditional = outer, conditional
        return function

    def on_comp(self, node: Node, scope: Scope) -> Value:
        outer = self.frame.env
        self.frame.env = dict(outer)
        for target, source, tests in node[2]:
            self.assign(target, settled(element(self.value(source, scope))), 0)
            for test in tests:
                self.value(test, scope)
                self.narrow(test, True)
        made = self.value(node[3], scope)
        self.frame.env = outer
        return Container(node[1], settled(part(made, 1, 2) if node[1] == "dict" else made))

    def on_other(self, node: Node, scope: Scope) -> Value:
        for child in node[1]:
            self.value(child, scope)
        return None
