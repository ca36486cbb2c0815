"""The plugin beside one vLLM: which modules exist, and how the plugin's version gates answer."""

from __future__ import annotations

from collections.abc import Callable

from ascend_compat.check.annotations import annotated
from ascend_compat.check.definitions import Class, Function
from ascend_compat.check.evaluate import Evaluator
from ascend_compat.check.scopes import IMPORT_ERRORS, Module, Scope
from ascend_compat.check.summary import Node
from ascend_compat.check.tree import Tree
from ascend_compat.check.values import Const, External, Instance, Value, join, options, single

# Given the asking module and the version it asks about, what `vllm_version_is` answers.
Gate = Callable[[str, str], "bool | None"]


_FAMILY = 40  # subclasses worth following


class World:
    def __init__(self, plugin: Tree, vllm: Tree, version: str | None, gate: Gate) -> None:
        self.plugin = plugin
        self.vllm = vllm
        self.version = version
        self.gate = gate
        self.evaluator = Evaluator(self)
        self.relocate: Callable[[str], str | None] = lambda target: None
        self.injected_modules: set[str] = set()  # put into sys.modules by the plugin
        self.assigned_attributes: set[str] = set()  # by the plugin, on anything
        self._modules: dict[str, Value] = {}
        self._definitions: dict[tuple[str, int, str], Function | Class] = {}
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
        module, _, qualname = target.partition(":")
        value = self.load(module)
        for name in filter(None, qualname.split(".")):
            value = single(
                value.get(name)
                if isinstance(value, Module)
                else isinstance(value, Class) and value.member(name)
            )
        return value or None

    def define(self, node: Node, scope: Scope) -> Function | Class:
        key = scope.module.name, node[6], node[1]
        if key not in self._definitions:
            self._definitions[key] = (Function if node[0] == "def" else Class)(node, scope)
        return self._definitions[key]

    def assigned(self, node: Node, scope: Scope) -> Value:
        value = node[2] and self.evaluator.value(node[2], scope)
        if node[3] and not (isinstance(value, Const) and value.probed):
            return annotated(node[3], scope) or (None if isinstance(value, Const) else value)
        return value

    def instance_of(self, value: Value) -> Value:
        return join([Instance(option) if isinstance(option, Class) else None for option in options(value)])

    def alias(self, module: Module, name: str, hops: int = 5) -> tuple[Module, Node] | None:
        """The expression that a module-level name was assigned, followed through imports."""
        bindings = module.names.get(name, ())
        node = bindings[0].node if len(bindings) == 1 else ("several",)
        if node[0] == "assign" and node[2]:
            return module, node[2]
        if node[0] == "from" and hops and (source := self.module(module.absolute(node[1], node[2]))):
            return self.alias(source, next(real for real, alias, _ in node[3] if alias == name), hops - 1)
        return None

    def named_like(self, name: str) -> Value:
        """For a parameter `some_thing` without annotation, vLLM's one class `SomeThing`."""
        if name not in self._named:
            self._named[name] = None
            homes = self.vllm.defining_class_like(name) if "_" in name.strip("_") else []
            if len(homes) == 1 and (home := self.module(homes[0])):
                spelt = [known for known in home.names if known.lower() == name.replace("_", "")]
                self._named[name] = join([self.instance_of(home.get(known)) for known in spelt])
        return self._named[name]

    def has_subclasses(self, cls: Class) -> bool:
        return bool(self.vllm.heirs(cls.name) or self.plugin.heirs(cls.name))

    def subclass_defines(self, cls: Class, member: str) -> bool:
        """Whether a descendant in either package has the member. Of vLLM, only what names it is parsed."""
        names, naming = [cls.name], set(self.vllm.mentioning(member))
        for name in names:
            for tree in (self.plugin, self.vllm):
                for module, heir in tree.heirs(name):
                    found = (tree is self.plugin or module in naming) and self.find(f"{module}:{heir}")
                    if isinstance(found, Class) and cls in found.mro and found.owner_of(member):
                        return True
                    if heir not in names and len(names) < _FAMILY:
                        names.append(heir)
        return False

    def import_works(self, node: Node, module: Module) -> bool | None:
        """Whether an import statement succeeds; None unless it is from vLLM and source decides."""
        name = node[1] if node[0] == "import" else module.absolute(node[1], node[2])
        if not self.vllm.owns(name):
            return None
        source = self.module(name)
        if source is None or node[0] == "import":
            return source is not None
        answers = [source.has(wanted) for wanted, _, _ in node[3] if wanted != "*"]
        return False if False in answers else None if None in answers else True

    def try_outcome(self, node: Node, module: Module) -> list[Node]:
        """The blocks of a `try` statement that can run, the body and its `else` as one."""
        _, body, handlers, other, _ = node
        rescues = [block for caught, _, block in handlers if catches_imports(caught) and not reraises(block)]
        if rescues and module.in_plugin:
            answers = [self.import_works(s, module) if s[0] in ("import", "from") else s[0] for s in body]
            if False in answers:
                return [body[: answers.index(False)] + rescues[0]]
            if True in answers and None not in answers:
                only_imports = all(answer in (True, "assign") for answer in answers)
                handlers = () if only_imports else [h for h in handlers if not h[0] <= IMPORT_ERRORS]
        return [body + other, *(block for _, _, block in handlers)]


def catches_imports(caught: frozenset[str]) -> bool:
    return not caught.isdisjoint({*IMPORT_ERRORS, "Exception", "BaseException"})


def reraises(block: Node) -> bool:
    return bool(block) and block[-1][:2] == ("leave", True)
