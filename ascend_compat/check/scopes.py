"""The names of a module, class or function, each evaluated only when someone asks for it."""

from __future__ import annotations

import builtins
from collections.abc import Callable
from functools import cached_property, partial
from typing import TYPE_CHECKING

from ascend_compat.check.summary import Node, descend, spelling
from ascend_compat.check.tree import Tree
from ascend_compat.check.values import External, Value, element, join, part, settled

if TYPE_CHECKING:
    from ascend_compat.check.definitions import Function
    from ascend_compat.check.world import World

IMPORT_ERRORS = frozenset({"ImportError", "ModuleNotFoundError"})
_BUILTINS = {name: External(name) for name in dir(builtins) if not name.startswith("__")}


class Binding:
    """One statement's meaning for one name."""

    __slots__ = ("compute", "node", "result", "typing_only")

    def __init__(self, compute: Callable[[], Value], node: Node, typing_only: bool = False) -> None:
        self.compute: Callable[[], Value] | None = compute
        self.node = node
        self.typing_only = typing_only
        self.result: Value = None

    def value(self) -> Value:
        if self.compute:
            compute, self.compute = self.compute, None  # a cycle sees an unknown value
            self.result = compute()
        return self.result

    @property
    def annotation(self) -> str | None:
        return self.node[3] if self.node[0] == "assign" else None

    @property
    def declared_only(self) -> bool:
        return self.node[0] == "assign" and self.node[2] is None


class Scope:
    """Bindings on the paths that this world's gates and guarded imports leave open."""

    function: Function | None = None

    def __init__(self, module: Module, parent: Scope | None, prefix: str, body: Node) -> None:
        self.module = module
        self.parent = parent
        self.prefix = prefix
        self.body = body
        self.stars: list[str] = []
        self.returns: list[Node] = []
        self.stores: dict[str, list[Binding]] = {}  # attributes assigned on a function's first parameter

    @cached_property
    def names(self) -> dict[str, list[Binding]]:
        # Stored first, since deciding a branch may look up the names bound so far.
        names = vars(self)["names"] = self.function.parameters() if self.function else {}
        self._bind(self.function.body if self.function else self.body, certain=True, typing_only=False)
        return names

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
        if earlier is None or (certain and not self.function and not earlier[0].annotation):
            self.names[name] = [binding]
        else:
            earlier.append(binding)

    def _bind(self, body: Node, certain: bool, typing_only: bool) -> bool:
        """Bind a block's names, and say whether control can reach its end."""
        world = self.module.world
        for node in body:
            tag = node[0]
            if tag == "assign":
                for target in node[1]:
                    self._target(target, partial(world.assigned, node, self), node, certain, typing_only)
            elif tag in ("def", "class"):
                if not any(spelling(decorator) in ("setter", "deleter", "overload") for decorator in node[4]):
                    self._add(node[1], Binding(partial(world.define, node, self), node, typing_only), certain)
            elif tag == "from":
                source = self.module.absolute(node[1], node[2])
                for name, alias, _ in node[3]:
                    if name == "*":
                        self.stars.append(source)
                    else:
                        binding = Binding(partial(world.imported, source, name), node, typing_only)
                        self._add(alias, binding, certain)
            elif tag == "import":
                source = node[1] if node[2] else node[1].partition(".")[0]
                self._add(
                    node[2] or source,
                    Binding(partial(world.import_module, source), node, typing_only),
                    certain,
                )
            elif tag in ("return", "leave"):
                if tag == "return":
                    self.returns.append(node[1])
                return False
            elif not self._compound(node, certain, typing_only):
                return False
        return True

    def _compound(self, node: Node, certain: bool, typing_only: bool) -> bool:
        world, tag = self.module.world, node[0]
        if tag == "if":
            if spelling(node[1]) == "TYPE_CHECKING":
                self._bind(node[2], False, True)
                return self._bind(node[3], False, typing_only)
            # vLLM's own conditions are about hardware and settings: deciding them would only cost time.
            answer = world.evaluator.truth(node[1], self) if self.module.in_plugin else None
            if answer is not None:
                return self._bind(node[2] if answer else node[3], certain, typing_only)
            return self._bind(node[2], False, typing_only) | self._bind(node[3], False, typing_only)
        if tag == "try":
            blocks = world.try_outcome(node, self.module)
            ends = [self._bind(block, certain and len(blocks) == 1, typing_only) for block in blocks]
            return self._bind(node[4], certain, typing_only) and any(ends)
        if tag == "loop":
            if node[1]:
                self._target(
                    node[1], lambda: element(world.evaluator.value(node[2], self)), node, False, False
                )
            self._bind(node[3] + node[4], False, typing_only)
        elif tag == "with":
            for _, target in node[1]:
                if target:
                    self._target(target, lambda: None, node, certain, typing_only)
            self._bind(node[2], certain, typing_only)
        return True

    def _target(
        self, target: Node, compute: Callable[[], Value], node: Node, certain: bool, typing: bool
    ) -> None:
        if target[0] == "name":
            self._add(target[1], Binding(compute, node, typing), certain)
        elif target[0] == "seq":
            for index, item in enumerate(target[2]):
                self._target(item, partial(_part_of, compute, index, len(target[2])), node, certain, typing)
        elif target[0] == "attr" and self.function and target[1] == ("name", self.function.receiver):
            self.stores.setdefault(target[2], []).append(Binding(compute, node))


def _part_of(compute: Callable[[], Value], index: int, count: int) -> Value:
    return part(compute(), index, count)


class Module(Scope):
    def __init__(self, world: World, tree: Tree, name: str) -> None:
        self.world = world
        self.tree = tree
        self.name = name
        self.file = tree.files.get(name, "")
        self.in_plugin = tree is world.plugin
        self.annotations: dict[str, Value] = {}  # what each text has been found to describe here
        self.looked_up: dict[str, Value] = {}  # its names, as its functions have found them
        self._searching: set[str] = set()
        body, volatile = tree.summary(name)
        self.volatile = frozenset(volatile)
        super().__init__(self, None, "", body)

    @property
    def target(self) -> str:
        return self.name

    def absolute(self, module: str, level: int) -> str:
        if not level:
            return module
        parts = self.name.split(".")
        kept = len(parts) - level + (self.file.endswith("__init__.py"))
        return ".".join(filter(None, [*parts[:kept], module]))

    @cached_property
    def lazy_names(self) -> frozenset[str] | None:
        """The names that a module-level `__getattr__` serves: the strings in it and in the tables it reads.

        None if it may serve anything.
        """
        if "__getattr__" not in self.names:
            return frozenset()
        pending, seen, served = ["__getattr__"], set(), set()
        refuses = False
        while pending:
            seen.add(name := pending.pop())
            for node in descend(tuple(binding.node for binding in self.names[name])):
                if node[0] == "const" and isinstance(node[1], str):
                    served.add(node[1])
                elif node[0] == "name":
                    refuses |= node[1] == "AttributeError"
                    if node[1] not in seen and any(
                        b.node[0] == "assign" for b in self.names.get(node[1], ())
                    ):
                        pending.append(node[1])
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
        if (
            open_ended
            or None in answers
            or name in ("__file__", "__name__", "__path__", "__dict__", "__spec__")
        ):
            return None
        return None if b"globals()[" in self._text and not self.lazy_names else False

    @cached_property
    def _text(self) -> bytes:
        return self.tree.text(self.name) if self.file else b""

    def _starred(self, source: str, name: str) -> bool | None:
        other = self.world.load(source)
        if not isinstance(other, Module):
            return None
        if name in self._searching:
            return False
        exported = [
            binding.node[2] for binding in other.names.get("__all__", ()) if binding.node[0] == "assign"
        ]
        if len(exported) == 1 and exported[0] and exported[0][0] == "seq":
            if all(item[0] == "const" for item in exported[0][2]) and b"__all__." not in other._text:
                return ("const", name) in exported[0][2]
        elif not exported and name.startswith("_"):
            return False
        self._searching.add(name)
        try:
            return other.has(name)
        finally:
            self._searching.remove(name)

    def get(self, name: str) -> Value:
        value = self.own(name) if name in self.names else None
        if value is None and f"{self.name}.{name}" in self.tree:
            return self.world.load(f"{self.name}.{name}")
        if name not in self.names and name not in self._searching:
            for source in reversed(self.stars):
                if self._starred(source, name):
                    self._searching.add(name)
                    value = self.world.imported(source, name)
                    self._searching.remove(name)
                    break
        return value if self.in_plugin else settled(value)
