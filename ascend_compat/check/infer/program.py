"""The plugin beside one vLLM: which modules exist, and how the plugin's version gates answer."""

from __future__ import annotations

from collections.abc import Callable

from ascend_compat.check.infer.annotations import annotated
from ascend_compat.check.infer.definitions import Class, Function, instance_of
from ascend_compat.check.infer.evaluate import Evaluator
from ascend_compat.check.infer.scopes import Assignment, Binding, Module, Scope
from ascend_compat.check.infer.values import Const, External, Value, join, single
from ascend_compat.check.syntax import nodes
from ascend_compat.check.syntax.nodes import Block, Expr
from ascend_compat.check.syntax.search import Search
from ascend_compat.check.syntax.tree import Tree
from ascend_compat.declare.target import Target

_IMPORT_ERRORS = frozenset({"ImportError", "ModuleNotFoundError"})
CATCHING_IMPORTS = _IMPORT_ERRORS | {"Exception", "BaseException"}
_FAMILY = 40  # subclasses worth following
_HOPS = 5  # imports worth following


class Program:
    """`gate` is given the asking module and the version that it asks about."""

    def __init__(
        self, plugin: Search, vllm: Search, version: str | None, gate: Callable[[str, str], bool | None]
    ) -> None:
        self.plugin, self.vllm = plugin.tree, vllm.tree
        self.search, self.plugin_search = vllm, plugin
        self.version = version
        self.gate = gate
        evaluator = Evaluator(self)
        self.value: Callable[[Expr, Scope], Value] = evaluator.value
        self.truth: Callable[[Expr, Scope], bool | None] = evaluator.truth
        self.attribute: Callable[[Value, str], Value] = evaluator.attribute
        self.annotated: Callable[[str, Scope], Value] = annotated
        self.relocate: Callable[[str], str | None] = lambda target: None
        self.injected_modules: set[str] = set()  # put into sys.modules by the plugin
        self.assigned_attributes: set[str] = set()  # by the plugin, on anything
        self._modules: dict[str, Value] = {}
        self._definitions: dict[tuple[Scope, int, str], Function | Class] = {}
        self._named: dict[str, Value] = {}

    def tree_of(self, module: str) -> Tree | None:
        return self.vllm if self.vllm.owns(module) else self.plugin if self.plugin.owns(module) else None

    def load(self, name: str) -> Value:
        """A module; None if it belongs to one of the two packages and does not exist."""
        if name not in self._modules:
            tree = self.tree_of(name)
            self._modules[name] = (
                External(name) if tree is None else Module(self, tree, name) if name in tree else None
            )
        return self._modules[name]

    def module(self, name: str) -> Module | None:
        module = self.load(name)
        return module if isinstance(module, Module) else None

    def import_module(self, name: str) -> Value:
        return self.load(name) or self.follow(name)

    def imported(self, source: str, name: str) -> Value:
        if source == self.vllm.package and name == "__version__" and self.version:
            return Const(self.version, probed=True)
        module = self.load(source)
        if isinstance(module, External):
            return External(f"{source}.{name}")
        value = module.get(name) if isinstance(module, Module) else None
        if (
            value is None
            and self.vllm.owns(source)
            and not (isinstance(module, Module) and module.has(name) is not False)
        ):
            return self.follow(f"{source}:{name}")
        return value

    def follow(self, target: str) -> Value:
        """What a missing module or name became, so that one move does not hide the breaks behind it."""
        moved = self.relocate(target)
        return self.find(moved) if moved else None

    def find(self, target: str) -> Value:
        """What "module:Qual.name" stands for."""
        place = Target.parse(target)
        value = self.load(place.module)
        for name in place.parts:
            value = single(
                value.get(name)
                if isinstance(value, Module)
                else isinstance(value, Class) and value.member(name)
            )
        return value or None

    def define(self, node: nodes.Definition, scope: Scope) -> Function | Class:
        key = scope, node.line, node.name
        if key not in self._definitions:
            self._definitions[key] = (Class if nodes.is_class(node) else Function)(node, scope)  # type: ignore[arg-type]
        return self._definitions[key]

    def assigned(self, node: nodes.Assign, scope: Scope) -> Value:
        value = node.value and self.value(node.value, scope)
        if node.annotation and not (isinstance(value, Const) and value.probed):
            return annotated(node.annotation, scope) or (None if isinstance(value, Const) else value)
        return value

    def alias(self, module: Module, name: str, hops: int = _HOPS) -> Assignment | None:
        """The expression that a module-level name was assigned, followed through imports."""
        match module.names.get(name):
            case [Binding(node=nodes.Assign(value=value))] if value:
                return Assignment(module, value)
            case [Binding(node=nodes.ImportFrom() as node)] if hops:
                source = self.module(module.source_of(node))
                return self.alias(source, node.original(name), hops - 1) if source else None
        return None

    def named_like(self, name: str) -> Value:
        """For a parameter `some_thing` without annotation, vLLM's one class `SomeThing`."""
        if name not in self._named:
            self._named[name] = None
            homes = self.search.defining_class_like(name) if "_" in name.strip("_") else []
            if len(homes) == 1 and (home := self.module(*homes)):
                spelt = [known for known in home.names if known.lower() == name.replace("_", "")]
                self._named[name] = join([instance_of(home.get(known)) for known in spelt])
        return self._named[name]

    def has_subclasses(self, cls: Class) -> bool:
        return bool(self.search.heirs(cls.name) or self.plugin_search.heirs(cls.name))

    def subclass_defines(self, cls: Class, member: str) -> bool:
        """Whether a descendant in either package has the member. Of vLLM, only what names it is parsed."""
        names, naming = [cls.name], set(self.search.mentioning(member))
        for name in names:
            for search in (self.plugin_search, self.search):
                for module, heir in search.heirs(name):
                    found = (search is not self.search or module in naming) and self.find(f"{module}:{heir}")
                    if (
                        isinstance(found, Class)
                        and cls in found.mro
                        and found.owner_of(member) not in (None, *cls.mro)
                    ):
                        return True
                    if heir not in names and len(names) < _FAMILY:
                        names.append(heir)
        return False

    def _import_works(self, node: nodes.Import | nodes.ImportFrom, module: Module) -> bool | None:
        """None unless it is from vLLM and source decides."""
        name = node.module if isinstance(node, nodes.Import) else module.source_of(node)
        if not self.vllm.owns(name):
            return None
        source = self.module(name)
        if source is None or isinstance(node, nodes.Import):
            return source is not None
        answers = [source.has(alias.name) for alias in node.names if alias.name != "*"]
        return False if False in answers else None if None in answers else True

    def try_outcome(self, node: nodes.Try, module: Module) -> list[Block]:
        """The blocks of a `try` statement that can run, the body and its `else` as one."""
        handlers = list(node.handlers)
        rescue = next(
            (each for each in handlers if each.caught & CATCHING_IMPORTS and not each.reraises), None
        )
        if rescue and module.in_plugin:
            works = {
                place: self._import_works(statement, module)
                for place, statement in enumerate(node.body)
                if isinstance(statement, (nodes.Import, nodes.ImportFrom))
            }
            for place, answer in works.items():
                if answer is False:
                    return [node.body[:place] + rescue.body]
            if works and all(works.values()):
                plain = all(
                    place in works or type(each) is nodes.Assign for place, each in enumerate(node.body)
                )
                handlers = [] if plain else [each for each in handlers if not each.caught <= _IMPORT_ERRORS]
        return [node.body + node.other, *(each.body for each in handlers)]
