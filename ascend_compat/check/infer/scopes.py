"""The names of a module, class or function, each evaluated only when someone asks for it."""

from __future__ import annotations

import builtins
from collections.abc import Callable, Iterable
from functools import cached_property
from typing import Any, NamedTuple, Protocol

from ascend_compat.check.infer.values import External, Value, element, join, part, settled
from ascend_compat.check.syntax import nodes
from ascend_compat.check.syntax.nodes import Block, Expr, Statement, spelling
from ascend_compat.check.syntax.search import Search
from ascend_compat.check.syntax.tree import Tree

_BUILTINS = {name: External(name) for name in dir(builtins) if not name.startswith("__")}
_ALWAYS_THERE = ("__file__", "__name__", "__path__", "__dict__", "__spec__")
_NOT_THE_DEFINITION = {"setter", "deleter", "overload"}
Deferred = tuple[Any, ...]


class Assignment(NamedTuple):
    module: Module
    value: Expr


class Context(Protocol):
    """What inference asks of the whole program. Inference is recursive, and this keeps imports from being."""

    plugin: Tree
    vllm: Tree
    search: Search
    gate: Callable[[str, str], bool | None]
    value: Callable[[Expr, Scope], Value]
    truth: Callable[[Expr, Scope], bool | None]
    attribute: Callable[[Value, str], Value]
    annotated: Callable[[str, Scope], Value]

    def load(self, name: str) -> Value: ...
    def import_module(self, name: str) -> Value: ...
    def imported(self, source: str, name: str) -> Value: ...
    def define(self, node: nodes.Definition, scope: Scope) -> Value: ...
    def assigned(self, node: nodes.Assign, scope: Scope) -> Value: ...
    def alias(self, module: Module, name: str) -> Assignment | None: ...
    def named_like(self, name: str) -> Value: ...
    def try_outcome(self, node: nodes.Try, module: Module) -> list[Block]: ...


class Binding:
    """One statement's meaning for one name. A parameter has no statement.

    The meaning is a function and its arguments in a tuple, which takes a third of the memory of a `partial`.
    """

    __slots__ = ("compute", "node", "result", "typing_only")

    def __init__(self, compute: Deferred, node: Statement | None, typing_only: bool = False) -> None:
        self.compute: Deferred | None = compute
        self.node = node
        self.typing_only = typing_only
        self.result: Value = None

    def value(self) -> Value:
        if self.compute:
            compute, self.compute = self.compute, None  # a cycle sees an unknown value
            self.result = _force(compute)
        return self.result

    @property
    def annotation(self) -> str | None:
        return self.node.annotation if type(self.node) is nodes.Assign else None

    @property
    def assigned(self) -> Expr | None:
        return self.node.value if type(self.node) is nodes.Assign else None

    @property
    def declared_only(self) -> bool:
        return type(self.node) is nodes.Assign and self.node.value is None


class Scope:
    """Bindings on the paths that this program's gates and guarded imports leave open."""

    is_function = False
    receiver: str | None = None  # in a function, its first parameter
    owner: Scope | None = None  # in a method, its class

    def __init__(self, module: Module, parent: Scope | None, prefix: str, body: Block) -> None:
        self.module = module
        self.parent = parent
        self.prefix = prefix
        self.body = body
        self.stars: list[str] = []
        self.returns: list[Expr] = []
        self.stores: dict[str, list[Binding]] = {}  # attributes assigned on the receiver

    @cached_property
    def names(self) -> dict[str, list[Binding]]:
        # Stored first, since deciding a branch may look up the names bound so far.
        names = vars(self)["names"] = self.parameters()
        self._bind(self.body, certain=True, typing_only=False)
        return names

    def parameters(self) -> dict[str, list[Binding]]:
        return {}

    def annotation_of(self, name: str) -> str | None:
        """Return the annotation of a parameter that is never assigned to."""
        return None

    def statement_of(self, name: str) -> Statement | None:
        """The first that binds the name."""
        return next((binding.node for binding in self.names.get(name, ())), None)

    @property
    def enclosing(self) -> Scope:
        """Where functions defined here look names up."""
        return self

    def own(self, name: str) -> Value:
        bindings = self.names[name]
        if len(bindings) == 1:
            value = bindings[0].value()
        else:
            declared = [binding for binding in bindings if binding.annotation]
            value = join([binding.value() for binding in declared or bindings])
            value = settled(value) if declared else value
        return settled(value) if name in self.module.volatile else value

    def lookup(self, name: str) -> Value:
        if name in self.names:
            return self.own(name)
        if self.parent:
            return self.parent.lookup(name)
        return _BUILTINS.get(name) or (self.module.get(name) if self.stars else None)

    def _add(self, name: str, binding: Binding, certain: bool) -> None:
        earlier = self.names.get(name)
        if earlier is None or (certain and not self.is_function and not earlier[0].annotation):
            self.names[name] = [binding]
        else:
            earlier.append(binding)

    def _bind(self, body: Block, certain: bool, typing_only: bool) -> bool:
        """Bind a block's names, and say whether control can reach its end."""
        program = self.module.program
        imported, define = program.imported, program.define  # each lookup would make a bound method
        for node in body:
            if type(node) is nodes.Assign:
                for target in node.targets:
                    self._target(target, (program.assigned, node, self), node, certain, typing_only)
            elif type(node) is nodes.ImportFrom:
                source = self.module.source_of(node)
                for alias in node.names:
                    if alias.name == "*":
                        self.stars.append(source)
                    else:
                        binding = Binding((imported, source, alias.name), node, typing_only)
                        self._add(alias.bound_as, binding, certain)
            elif type(node) is nodes.Unparsed or type(node) is nodes.Def or type(node) is nodes.ClassDef:
                if _NOT_THE_DEFINITION.isdisjoint(node.decorator_names):
                    self._add(node.name, Binding((define, node, self), node, typing_only), certain)
            elif type(node) is nodes.Import:
                binding = Binding((program.import_module, node.bound_module), node, typing_only)
                self._add(node.alias or node.bound_module, binding, certain)
            elif type(node) is nodes.Return:
                self.returns.append(node.value)
                return False
            elif type(node) is nodes.Leave or not self._compound(node, certain, typing_only):
                return False
        return True

    def _compound(self, node: Statement, certain: bool, typing_only: bool) -> bool:
        program = self.module.program
        if type(node) is nodes.If:
            if spelling(node.test) == "TYPE_CHECKING":
                self._bind(node.body, False, True)
                return self._bind(node.other, False, typing_only)
            # vLLM's own conditions are about hardware and settings: deciding them would only cost time.
            answer = program.truth(node.test, self) if self.module.in_plugin else None
            if answer is not None:
                return self._bind(node.body if answer else node.other, certain, typing_only)
            return self._bind(node.body, False, typing_only) | self._bind(node.other, False, typing_only)
        if type(node) is nodes.Try:
            blocks = program.try_outcome(node, self.module)
            ends = [self._bind(block, certain and len(blocks) == 1, typing_only) for block in blocks]
            return self._bind(node.final, certain, typing_only) and any(ends)
        if type(node) is nodes.Loop:
            if node.target:
                self._target(node.target, (_element_of, node.source, self), node, False, False)
            self._bind(node.body + node.other, False, typing_only)
        elif type(node) is nodes.With:
            for manager in node.managers:
                if manager.target:
                    self._target(manager.target, (lambda: None,), node, certain, typing_only)
            self._bind(node.body, certain, typing_only)
        return True

    def _target(self, target: Expr, compute: Deferred, node: Statement, certain: bool, typing: bool) -> None:
        if type(target) is nodes.Name:
            self._add(target.id, Binding(compute, node, typing), certain)
        elif type(target) is nodes.Display:
            for index, item in enumerate(target.items):
                self._target(item, (_part_of, compute, index, len(target.items)), node, certain, typing)
        elif type(target) is nodes.Attribute and nodes.is_name(target.base, self.receiver):
            self.stores.setdefault(target.name, []).append(Binding(compute, node))


def _force(compute: Deferred) -> Value:
    function, *arguments = compute
    value: Value = function(*arguments)
    return value


def _part_of(compute: Deferred, index: int, count: int) -> Value:
    return part(_force(compute), index, count)


def _element_of(source: Expr, scope: Scope) -> Value:
    return element(scope.module.program.value(source, scope))


class Module(Scope):
    def __init__(self, program: Context, tree: Tree, name: str) -> None:
        self.program = program
        self.tree = tree
        self.name = name
        self.file = tree.files.get(name, "")
        self.in_plugin = tree is program.plugin
        self.annotations: dict[str, Value] = {}  # what each text has been found to describe here
        self.looked_up: dict[str, Value] = {}  # its names, as its functions have found them
        self._searching: set[str] = set()
        parsed = tree.parsed(name)
        self.volatile = parsed.volatile
        super().__init__(self, None, "", parsed.body)

    @property
    def target(self) -> str:
        return self.name

    def source_of(self, node: nodes.ImportFrom) -> str:
        """The absolute name of the module that it imports from."""
        if not node.level:
            return node.module
        parts = self.name.split(".")
        kept = len(parts) - node.level + (self.file.endswith("__init__.py"))
        return ".".join(filter(None, [*parts[:kept], node.module]))

    def nodes_naming(self, word: str, roots: Iterable[nodes.Node] | None = None) -> list[nodes.Node]:
        """The module's nodes, less those of unparsed definitions that do not have the word."""
        found = nodes.descend(self.body if roots is None else roots)
        for node in found:
            if type(node) is nodes.Unparsed and word in node.text:
                found += nodes.descend([self.tree.definition(self.name, node)])
        return found

    @cached_property
    def lazy_names(self) -> frozenset[str] | None:
        """The names that a module-level `__getattr__` serves: the strings in it and in the tables it reads.

        None if it may serve anything.
        """
        if "__getattr__" not in self.names:
            return frozenset()
        pending, served, refuses = ["__getattr__"], set(), False
        for name in pending:
            for node in self.nodes_naming("", [binding.node for binding in self.names[name] if binding.node]):
                if type(node) is nodes.Constant and isinstance(node.value, str):
                    served.add(node.value)
                elif type(node) is nodes.Name:
                    refuses |= node.id == "AttributeError"
                    is_table = any(type(each.node) is nodes.Assign for each in self.names.get(node.id, ()))
                    pending += [node.id] * (is_table and node.id not in pending)
        return frozenset(served) if refuses and any(name.isidentifier() for name in served) else None

    def has(self, name: str) -> bool | None:
        """Whether the module has the attribute at run time; None if source does not say."""
        if any(not (b.typing_only or b.declared_only) for b in self.names.get(name, ())):
            return True
        if f"{self.name}.{name}" in self.tree or name in self.volatile or name in (self.lazy_names or ()):
            return True
        answers = [self._starred(source, name) for source in self.stars]
        if any(answers):
            return True
        unread = not self.file.endswith(".py") and not (self.tree.base / self.name.replace(".", "/")).is_dir()
        open_ended = unread or self.lazy_names is None or self.file in self.tree.unreadable
        if open_ended or None in answers or name in _ALWAYS_THERE:
            return None
        return None if b"globals()[" in self.text and not self.lazy_names else False

    @cached_property
    def text(self) -> bytes:
        return self.tree.text(self.name) if self.file else b""

    def _starred(self, source: str, name: str) -> bool | None:
        other = self.program.load(source)
        if not isinstance(other, Module):
            return None
        if name in self._searching:
            return False
        match [each.assigned for each in other.names.get("__all__", ()) if type(each.node) is nodes.Assign]:
            case [nodes.Display(items=items)] if all(type(item) is nodes.Constant for item in items):
                if b"__all__." not in other.text:  # it is not added to
                    return nodes.Constant(name) in items
            case [] if name.startswith("_"):
                return False
        self._searching.add(name)
        try:
            return other.has(name)
        finally:
            self._searching.remove(name)

    def get(self, name: str) -> Value:
        value = self.own(name) if name in self.names else None
        if value is None and f"{self.name}.{name}" in self.tree:
            return self.program.load(f"{self.name}.{name}")
        if name not in self.names and name not in self._searching:
            for source in reversed(self.stars):
                if self._starred(source, name):
                    self._searching.add(name)
                    value = self.program.imported(source, name)
                    self._searching.remove(name)
                    break
        return value if self.in_plugin else settled(value)
