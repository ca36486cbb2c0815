"""Functions and classes: signatures, inheritance and members."""

from __future__ import annotations

import marshal
from collections.abc import Iterator
from functools import cached_property, partial

from ascend_compat.check.annotations import annotated
from ascend_compat.check.scopes import Binding, Scope
from ascend_compat.check.signature import Param, Signature
from ascend_compat.check.summary import (
    EITHER,
    KEYWORD_ONLY,
    VAR_KEYWORD,
    VAR_POSITIONAL,
    Def,
    Node,
    descend,
    spelling,
    survey,
)
from ascend_compat.check.values import Container, External, Instance, Subclass, Value, join, settled, single

# Bases from other packages that add no public members and no constructor.
_EMPTY_BASES = {"object", "ABC", "Generic", "Protocol"}
_RECORD_BASES = {"NamedTuple", "Struct"}


class Function:
    def __init__(self, node: Node, parent: Scope) -> None:
        self.node = Def(*node)
        self.parent = parent
        self.module = parent.module
        self.name = self.node.name
        self.line = self.node.line
        self.qualname = parent.prefix + self.name
        self.owner = parent if isinstance(parent, Class) else None
        self.decorators = {spelling(decorator) for decorator in self.node.decorators}
        self.receiver = self.node.params[0][0] if self.node.params else None
        self.installed_on: Class | None = None  # the class that the plugin patches it into
        self._result = Binding(self._infer_result, node)

    @property
    def target(self) -> str:
        return f"{self.module.name}:{self.qualname}"

    @property
    def is_property(self) -> bool:
        return any(name.endswith("property") for name in self.decorators)

    @property
    def is_static(self) -> bool:
        return "staticmethod" in self.decorators

    @cached_property
    def signature(self) -> Signature:
        return Signature(tuple(Param(*param) for param in self.node.params), self.node.returns)

    @cached_property
    def method_signature(self) -> Signature:
        return self.signature if self.is_static else self.signature.bound()

    @property
    def body(self) -> Node:
        bodies = self.module.tree.store.bodies
        if (body := bodies.get(self.node.body)) is None:
            body = bodies[self.node.body] = marshal.loads(self.node.body)
        return body

    @cached_property
    def scope(self) -> Scope:
        scope = Scope(self.module, self.parent.enclosing, f"{self.qualname}.<locals>.", ())
        scope.function = self
        return scope

    @property
    def attributes_used(self) -> frozenset[str]:
        return self._survey[0]

    @property
    def calls(self) -> list[Node]:
        return self._survey[1]

    @cached_property
    def _survey(self) -> tuple[frozenset[str], list[Node]]:
        surveys = self.module.tree.store.surveys
        if self.node.body not in surveys:
            surveys[self.node.body] = survey(self.body)
        return surveys[self.node.body]

    @cached_property
    def assigns(self) -> frozenset[str]:
        """The attributes that it gives a value: `self.x: T` alone gives none."""
        bindings = self.scope.stores if self.scope.names else {}
        declared = {name for name, each in bindings.items() if all(binding.declared_only for binding in each)}
        return frozenset(self.node.stores) - declared

    @property
    def only_raises(self) -> bool:
        return [node[:2] for node in self.body] == [("leave", True)]

    def names(self, word: str) -> bool:
        """Whether the body uses the word as a name, an attribute or a whole string."""
        if word.encode() not in self.node.body:
            return False
        return word in self.attributes_used or any(node[1:] == (word,) for node in descend(self.body))

    def calls_to(self, other: Function) -> bool:
        callees = (self.module.world.evaluator.value(node[1], self.scope) for node in self.calls)
        return any(getattr(callee, "function", callee) is other for callee in callees)

    def parameters(self) -> dict[str, list[Binding]]:
        return {p.name: [Binding(partial(self.parameter, p), ("param",))] for p in self.signature.params}

    def parameter(self, param: Param) -> Value:
        if param.kind in (VAR_POSITIONAL, VAR_KEYWORD):
            return None
        if param.name == self.receiver and not self.is_static:
            cls = self.owner or self.installed_on
            if self.owner and self.installed_on and self.installed_on not in self.owner.mro:
                cls = self.installed_on
            if cls:
                return (
                    Subclass(cls)
                    if "classmethod" in self.decorators or param.name == "cls"
                    else Instance(cls)
                )
        if param.annotation:
            return annotated(param.annotation, self.parent)
        if not self.module.in_plugin:
            return None
        for cls in self.owner.mro[1:] if self.owner else ():
            inherited = cls.method(self.name)
            if inherited and (same := inherited.signature.named.get(param.name)) and same.annotation:
                return annotated(same.annotation, inherited.parent)
        return self.module.world.named_like(param.name)

    @property
    def result(self) -> Value:
        return self._result.value()

    @cached_property
    def returned(self) -> list[Value]:
        """The value of each `return` that can run."""
        return [self.module.world.evaluator.value(node, self.scope) for node in self.return_nodes]

    @property
    def return_nodes(self) -> list[Node]:
        _ = self.scope.names  # binding the names is what finds them
        return self.scope.returns

    def _infer_result(self) -> Value:
        if self.node.deferred or self.node.returns == "None":
            return None
        may_hold_a_gate = self.node.returns == "bool" and self.module.in_plugin
        if self.node.returns and not may_hold_a_gate:
            return settled(annotated(self.node.returns, self.parent))
        value = join(self.returned)
        falls_through = not any(node[0] in ("return", "if", "try") for node in self.body[-1:])
        return settled(value) if self.owner or falls_through or not self.module.in_plugin else value


class Class(Scope):
    def __init__(self, node: Node, parent: Scope) -> None:
        _, self.name, self.base_nodes, keywords, self.decorators, body, self.line = node
        self.keywords = dict(keywords)
        self.qualname = parent.prefix + self.name
        self.outer = parent
        self._owners: dict[str, Class | None] = {}
        self._values: dict[str, Value] = {}
        super().__init__(parent.module, parent.enclosing, f"{self.qualname}.", body)

    @property
    def enclosing(self) -> Scope:
        return self.outer.enclosing

    @property
    def target(self) -> str:
        return f"{self.module.name}:{self.qualname}"

    @cached_property
    def bases(self) -> list[Value]:
        evaluate = self.module.world.evaluator.value
        return [
            single(evaluate(node[1] if node[0] == "item" else node, self.outer)) for node in self.base_nodes
        ]

    @cached_property
    def mro(self) -> list[Class]:
        """The classes whose source is known, in C3 order."""
        order = vars(self)["mro"] = [self]  # a cycle sees this much
        bases = [base for base in self.bases if isinstance(base, Class) and base is not self]
        chains = [[cls for cls in base.mro if cls is not self] for base in bases] + [bases]
        while chains := [chain for chain in chains if chain]:
            free = (c[0] for c in chains if not any(c[0] in other[1:] for other in chains))
            order.append(head := next(free, chains[0][0]))
            chains = [[cls for cls in chain if cls is not head] for chain in chains]
        return order

    @cached_property
    def upstream(self) -> list[Class]:
        return [cls for cls in self.mro if not cls.module.in_plugin]

    @cached_property
    def foreign_bases(self) -> set[str]:
        """The last names of ancestors from other packages."""
        bases = [base for cls in self.mro for base in cls.bases if isinstance(base, External)]
        return {base.name.rpartition(".")[2] for base in bases}

    @cached_property
    def resolved(self) -> bool:
        """Whether every ancestor is known, at least by name."""
        return all(isinstance(base, (Class, External)) for cls in self.mro for base in cls.bases)

    @property
    def closed(self) -> bool:
        """Whether source shows every member."""
        return self.resolved and self.foreign_bases <= _EMPTY_BASES and not self.owner_of("__getattr__")

    def method(self, name: str) -> Function | None:
        """A function that this very class defines."""
        value = self.own(name) if name in self.names else None
        return value if isinstance(value, Function) else None

    def methods(self) -> Iterator[Function]:
        for bindings in list(self.names.values()):
            for binding in bindings:
                if binding.node[0] == "def" and isinstance(function := binding.value(), Function):
                    yield function

    def resolve_method(self, name: str, after: Class | None = None) -> Function | None:
        start = self.mro.index(after) + 1 if after in self.mro else 0
        return next((cls.method(name) for cls in self.mro[start:] if name in cls.names), None)

    @cached_property
    def setters(self) -> dict[str, list[Function]]:
        """The methods that assign each instance attribute."""
        found: dict[str, list[Function]] = {}
        for function in self.methods():
            for name in () if function.is_static else function.node.stores:
                found.setdefault(name, []).append(function)
        return found

    def defines(self, name: str) -> bool:
        return name in self.names or name in self.setters

    def owner_of(self, name: str) -> Class | None:
        if name not in self._owners:
            self._owners[name] = next((cls for cls in self.mro if cls.defines(name)), None)
        return self._owners[name]

    def member(self, name: str) -> Value:
        """What instances hold under a name; functions come back unbound."""
        if name not in self._values:
            self._values[name] = None
            for cls in self.mro:
                self._values[name] = cls._own_member(name)
                if self._values[name] or cls._replaces(name):
                    break
        return self._values[name]

    def _replaces(self, name: str) -> bool:
        """Whether a plugin's constructor sets again what its base's has set, perhaps to another type."""
        init = self.method("__init__") if self.module.in_plugin and name in self.setters else None
        return init is not None and name in init.node.stores and "__init__" in init.attributes_used

    def _own_member(self, name: str) -> Value:
        if name in self.names and (value := settled(self.own(name))):
            return value
        scopes = [function.scope for function in self.setters.get(name, ())]
        bindings = [binding for scope in scopes if scope.names for binding in scope.stores.get(name, ())]
        declared = [binding for binding in bindings if binding.annotation]
        value = settled(join([binding.value() for binding in declared[:1] or bindings]))
        if isinstance(value, Container) and value.keys:
            return Container(value.type, value.element)
        return None if isinstance(value, Function) else value  # a stored function is not a method

    @cached_property
    def record_options(self) -> dict[str | None, Node] | None:
        """The options of `@dataclass` or the like; None if the class generates no constructor."""
        for decorator in self.decorators:
            if spelling(decorator) == "dataclass" or self._transforms(decorator):
                return {name: value for name, value, _ in decorator[3]} if decorator[0] == "call" else {}
        return self.keywords if self.foreign_bases & _RECORD_BASES else None

    def _transforms(self, decorator: Node) -> bool:
        function = self.module.world.evaluator.value(
            decorator[1] if decorator[0] == "call" else decorator, self.outer
        )
        return isinstance(function, Function) and "dataclass_transform" in function.decorators

    @cached_property
    def fields(self) -> dict[str, Param]:
        found: dict[str, Param] = {}
        for cls in reversed(self.mro):
            if cls.record_options is None:
                continue
            keyword_only = cls.record_options.get("kw_only") == ("const", True)
            for name, bindings in cls.names.items():
                annotation, value = bindings[0].annotation, bindings[-1].node[2]
                keyword_only |= bool(annotation and annotation.endswith("KW_ONLY"))
                if not annotation or "ClassVar" in annotation or annotation.endswith("KW_ONLY"):
                    continue
                kind, default = KEYWORD_ONLY if keyword_only else EITHER, None
                if value and value[0] == "call" and spelling(value) in ("field", "Field"):
                    given = {key: node for key, node, _ in value[3]}
                    if given.get("init") == ("const", False):
                        found.pop(name, None)
                        continue
                    kind = KEYWORD_ONLY if given.get("kw_only") == ("const", True) else kind
                    value = given.get("default") or given.get("default_factory") or (value[2] or [None])[0]
                elif not value and name in found and found[name].default is not None:
                    default = found[name].default  # the inherited class attribute still serves
                if value:
                    default = repr(value[1]) if isinstance(value, tuple) and value[0] == "const" else "..."
                found[name] = Param(name, kind, annotation, default)
        return found

    @cached_property
    def constructor(self) -> tuple[Function | Class, Signature] | None:
        """What defines the arguments of `C(...)`, and those arguments."""
        for cls in self.mro:
            if "__init__" in cls.names:
                function = cls.method("__init__")
                return (function, function.method_signature) if function else None
            if cls.record_options is not None and cls.record_options.get("init") != ("const", False):
                fields = sorted(cls.fields.values(), key=lambda param: param.kind)
                return (cls, Signature(tuple(fields))) if cls.resolved else None
            if not all(isinstance(base, (Class, External)) for base in cls.bases):
                return None
        return None


def functions_in(scope: Scope) -> Iterator[Function]:
    for bindings in list(scope.names.values()):
        for binding in bindings:
            value = binding.value() if binding.node[0] in ("def", "class") else None
            if isinstance(value, Function):
                yield value
            elif isinstance(value, Class):
                yield from functions_in(value)
