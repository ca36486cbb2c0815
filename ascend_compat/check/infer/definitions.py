"""Functions and classes: signatures, inheritance and members. Also the values that stand for their uses."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator
from functools import cache, cached_property
from typing import NamedTuple

import msgspec

from ascend_compat.check.infer.scopes import Binding, Scope
from ascend_compat.check.infer.values import Container, External, Value, join, options, settled, single
from ascend_compat.check.syntax import nodes, outline
from ascend_compat.check.syntax.fields import add_fields
from ascend_compat.check.syntax.nodes import Expr, Kind, Param, spelling
from ascend_compat.check.syntax.signature import Signature

# Bases from other packages that add no public members and no constructor.
_EMPTY_BASES = {"object", "ABC", "Generic", "Protocol"}
_RECORD_BASES = {"NamedTuple", "Struct"}


class Instance(msgspec.Struct, frozen=True):
    cls: Class
    exact: bool = False  # not an instance of some subclass


class Subclass(msgspec.Struct, frozen=True):
    """The class or any subclass: `type[C]`."""

    cls: Class


class Method(msgspec.Struct, frozen=True):
    function: Function
    receiver: Value


class Super(msgspec.Struct, frozen=True):
    cls: Class
    after: Class


class Callee(NamedTuple):
    """What a call runs, and the parameters that are left for the call to fill."""

    definition: Function | Class
    signature: Signature


def instance_of(value: Value) -> Value:
    return join([Instance(option) if isinstance(option, Class) else None for option in options(value)])


def _shift(node: nodes.Definition, parent: Scope) -> int:
    """What turns a line of the parsed definition into a line of its file."""
    outer = parent.shift if isinstance(parent, Class) else 0
    return outer + (node.line - outline.first_line(node) if type(node) is nodes.Unparsed else 0)


class Function:
    def __init__(self, written: nodes.Def | nodes.Unparsed, parent: Scope) -> None:
        self.written = written
        self.parent = parent
        self.module = parent.module
        self.name = written.name
        self.line = written.line + (parent.shift if isinstance(parent, Class) else 0)
        self.qualname = parent.prefix + self.name
        self.owner = parent if isinstance(parent, Class) else None
        self.decorators = written.decorator_names
        self.installed_on: Class | None = None  # the class that the plugin patches it into
        self._result = Binding((Function._infer_result, self), written)

    @cached_property
    def node(self) -> nodes.Def:
        """Parses it, so ask what its name, decorators and `has_word` can settle first."""
        parsed = self.module.tree.definition(self.module.name, self.written)
        assert type(parsed) is nodes.Def
        return parsed

    def line_of(self, call: nodes.Call) -> int:
        return call.line + _shift(self.written, self.parent)

    @property
    def target(self) -> str:
        return f"{self.module.name}:{self.qualname}"

    @property
    def receiver(self) -> str | None:
        return next((param.name for param in self.node.params), None)

    @property
    def is_property(self) -> bool:
        return bool(self.decorators) and any(name.endswith("property") for name in self.decorators)

    @property
    def is_static(self) -> bool:
        return "staticmethod" in self.decorators

    @cached_property
    def signature(self) -> Signature:
        return Signature(self.node.params, self.node.returns)

    @cached_property
    def method_signature(self) -> Signature:
        return self.signature if self.is_static else self.signature.bound()

    @property
    def called_signature(self) -> Signature:
        return self.method_signature if self.owner else self.signature

    @property
    def body(self) -> nodes.Block:
        return self.node.body

    @cached_property
    def scope(self) -> Scope:
        return _Locals(self)

    @cached_property
    def all_nodes(self) -> list[nodes.Node]:
        return nodes.descend(self.body)

    @cached_property
    def attributes_used(self) -> frozenset[str]:
        return frozenset([node.name for node in self.all_nodes if type(node) is nodes.Attribute])

    @cached_property
    def calls(self) -> list[nodes.Call]:
        """In the order of the source."""
        return sorted(
            [node for node in self.all_nodes if type(node) is nodes.Call], key=lambda call: call.position
        )

    @cached_property
    def assigns(self) -> frozenset[str]:
        """The attributes that it gives a value: `self.x: T` alone gives none."""
        bindings = self.scope.stores if self.scope.names else {}
        declared = {name for name, each in bindings.items() if all(binding.declared_only for binding in each)}
        return self.node.stores - declared

    @property
    def raised(self) -> Expr | None:
        """What it raises, if that is all that it does."""
        match self.body:
            case [nodes.Leave(raises=True, value=error)]:
                return error
        return None

    def has_word(self, word: str) -> bool:
        """Whether that is part of a name or a string in its body."""
        if type(self.written) is nodes.Unparsed and word not in self.written.text:
            return False
        return word.encode() in msgspec.msgpack.encode(self.body)

    def names(self, word: str) -> bool:
        """Whether the body uses the word as a name, an attribute or a whole string."""
        if not self.has_word(word):
            return False
        return (
            word in self.attributes_used
            or nodes.Name(word) in self.all_nodes
            or nodes.Constant(word) in self.all_nodes
        )

    def calls_to(self, other: Function) -> bool:
        callees = (self.module.program.value(call.callee, self.scope) for call in self.calls)
        return any(getattr(callee, "function", callee) is other for callee in callees)

    def parameter(self, param: Param) -> Value:
        program = self.module.program
        if param.kind in (Kind.VAR_POSITIONAL, Kind.VAR_KEYWORD):
            return None
        if param is self.node.params[0] and not self.is_static:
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
            return program.annotated(param.annotation, self.parent)
        if not self.module.in_plugin:
            return None
        for cls in self.owner.mro[1:] if self.owner else ():
            inherited = cls.method(self.name)
            if inherited and (same := inherited.signature.named.get(param.name)) and same.annotation:
                return program.annotated(same.annotation, inherited.parent)
        return program.named_like(param.name)

    @property
    def result(self) -> Value:
        return self._result.value()

    @cached_property
    def returned(self) -> list[Value]:
        """The value of each `return` that can run."""
        return [self.module.program.value(node, self.scope) for node in self.return_nodes]

    @property
    def return_nodes(self) -> list[Expr]:
        _ = self.scope.names  # binding the names is what finds them
        return self.scope.returns

    def _infer_result(self) -> Value:
        if self.node.deferred or self.node.returns == "None":
            return None
        may_hold_a_gate = self.node.returns == "bool" and self.module.in_plugin
        if self.node.returns and not may_hold_a_gate:
            return settled(self.module.program.annotated(self.node.returns, self.parent))
        value = join(self.returned)
        falls_through = not any(
            isinstance(last, (nodes.Return, nodes.If, nodes.Try)) for last in self.body[-1:]
        )
        return settled(value) if self.owner or falls_through or not self.module.in_plugin else value


class _Locals(Scope):
    is_function = True

    def __init__(self, function: Function) -> None:
        super().__init__(
            function.module, function.parent.enclosing, f"{function.qualname}.<locals>.", function.body
        )
        self._function, self.receiver, self.owner = function, function.receiver, function.owner

    def annotation_of(self, name: str) -> str | None:
        parameter = self._function.signature.named.get(name)
        return parameter.annotation if parameter and len(self.names[name]) == 1 else None

    def parameters(self) -> dict[str, list[Binding]]:
        function = self._function
        return {
            each.name: [Binding((Function.parameter, function, each), None)] for each in function.node.params
        }


class Class(Scope):
    def __init__(self, written: nodes.ClassDef | nodes.Unparsed, parent: Scope) -> None:
        node = parent.module.tree.definition(parent.module.name, written)
        assert type(node) is nodes.ClassDef
        self.node, self.name, self.line = node, node.name, written.line
        self.shift: int = _shift(written, parent)
        self.decorators = written.decorator_names
        self.keywords = {keyword.name: keyword.value for keyword in node.keywords if keyword.name}
        self.qualname = parent.prefix + self.name
        self.outer = parent
        self._owners: dict[str, Class | None] = {}
        self._values: dict[str, Value] = {}
        super().__init__(parent.module, parent.enclosing, f"{self.qualname}.", node.body)

    @property
    def enclosing(self) -> Scope:
        return self.outer.enclosing

    @property
    def target(self) -> str:
        return f"{self.module.name}:{self.qualname}"

    @cached_property
    def bases(self) -> list[Value]:
        plain = (base.base if type(base) is nodes.Subscript else base for base in self.node.bases)
        return [single(self.module.program.value(base, self.outer)) for base in plain]

    @cached_property
    def mro(self) -> list[Class]:
        """The classes whose source is known, in C3 order."""
        order = vars(self)["mro"] = [self]  # a cycle sees this much
        bases = [base for base in self.bases if isinstance(base, Class) and base is not self]
        chains = [[cls for cls in base.mro if cls is not self] for base in bases] + [bases]
        while chains := [chain for chain in chains if chain]:
            heads = [head for head, *_ in chains]
            free = (head for head in heads if not any(head in tail for _, *tail in chains))
            order.append(head := next(free, heads[0]))
            chains = [[cls for cls in chain if cls is not head] for chain in chains]
        return order

    @cached_property
    def upstream(self) -> list[Class]:
        """Those of `mro` that are vLLM's."""
        return [cls for cls in self.mro if not cls.module.in_plugin]

    @property
    def nearest_upstream(self) -> Class:
        return self.upstream[0]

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

    def methods(self) -> list[Function]:
        bindings = [each for named in self.names.values() for each in named if nodes.is_function(each.node)]
        return [function for binding in bindings if isinstance(function := binding.value(), Function)]

    def resolve_method(self, name: str, after: Class | None = None) -> Function | None:
        for cls in self.mro[self.mro.index(after) + 1 :] if after in self.mro else self.mro:
            if name in cls.names:
                return cls.method(name)
        return None

    @cached_property
    def _likely_setters(self) -> dict[str, list[Function]]:
        """Judged by their text where they are unparsed, so there may be too many."""
        found: dict[str, list[Function]] = {}
        for method in self.methods():
            if not method.is_static:
                likely = outline.may_store(method.written) if type(method.written) is nodes.Unparsed else None
                for name in method.node.stores if likely is None else likely:
                    found.setdefault(name, []).append(method)
        return found

    def setters(self, name: str) -> list[Function]:
        """Its own methods that assign this attribute of the instance."""
        return [method for method in self._likely_setters.get(name, ()) if name in method.node.stores]

    def defines(self, name: str) -> bool:
        if name in self.names:
            return True
        likely = self._likely_setters.get(name)
        return likely is not None and any(name in method.node.stores for method in likely)

    def defined_names(self) -> list[str]:
        return [name for name in {*self.names, *self._likely_setters} if self.defines(name)]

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
        init = self.method("__init__") if self.module.in_plugin and name in self._likely_setters else None
        return init is not None and name in init.node.stores and "__init__" in init.attributes_used

    def _own_member(self, name: str) -> Value:
        if name in self.names and (value := settled(self.own(name))):
            return value
        if name not in self._likely_setters:
            return None
        scopes = [function.scope for function in self.setters(name)]
        bindings = [binding for scope in scopes if scope.names for binding in scope.stores.get(name, ())]
        declared = [binding for binding in bindings if binding.annotation]
        value = settled(join([binding.value() for binding in declared[:1] or bindings]))
        if isinstance(value, Container) and value.keys:
            return Container(value.type, value.element)
        return None if isinstance(value, Function) else value  # a stored function is not a method

    @cached_property
    def record_options(self) -> dict[str, Expr] | None:
        """The options of `@dataclass` or the like; None if the class generates no constructor."""
        for decorator in self.node.decorators:
            if spelling(decorator) == "dataclass" or self._transforms(decorator):
                return decorator.named if type(decorator) is nodes.Call else {}
        return self.keywords if self.foreign_bases & _RECORD_BASES else None

    def _transforms(self, decorator: Expr) -> bool:
        named = decorator.callee if type(decorator) is nodes.Call else decorator
        function = self.module.program.value(named, self.outer)
        return isinstance(function, Function) and "dataclass_transform" in function.decorators

    @cached_property
    def fields(self) -> dict[str, Param]:
        found: dict[str, Param] = {}
        for cls in reversed(self.mro):
            if cls.record_options is not None:
                written = ((name, each[0].annotation, each[-1].assigned) for name, each in cls.names.items())
                add_fields(found, written, keyword_only=cls.record_options.get("kw_only") == nodes.TRUE)
        return found

    @cached_property
    def constructor(self) -> Callee | None:
        """What defines the arguments of `C(...)`, and those arguments."""
        for cls in self.mro:
            if "__init__" in cls.names:
                function = cls.method("__init__")
                return Callee(function, function.method_signature) if function else None
            if cls.record_options is not None and cls.record_options.get("init") != nodes.FALSE:
                fields = sorted(cls.fields.values(), key=lambda param: param.kind)
                return Callee(cls, Signature(tuple(fields))) if cls.resolved else None
            if not all(isinstance(base, (Class, External)) for base in cls.bases):
                return None
        return None


def functions_in(scope: Scope, words: Collection[str] = ()) -> Iterator[Function]:
    """Methods too. Given words, only those that use one of them."""
    is_used = _any_of(tuple(words)).search
    for binding in [binding for named in scope.names.values() for binding in named]:
        node = binding.node
        if not isinstance(node, nodes.Definition):
            continue
        if type(node) is nodes.Unparsed and words and not is_used(node.text):
            continue
        value = binding.value()
        if isinstance(value, Function) and (not words or any(map(value.has_word, words))):
            yield value
        elif isinstance(value, Class):
            yield from functions_in(value, words)


@cache
def _any_of(words: tuple[str, ...]) -> re.Pattern[str]:
    """Match a whole word, but not where a function is defined. A literal start is found many times faster."""
    return re.compile(
        "|".join(rf"{each}(?<!\w{each})(?<!def {each})(?!\w)" for each in map(re.escape, words))
    )
