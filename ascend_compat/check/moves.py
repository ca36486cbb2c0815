"""Where a module, a name or a member went."""

from __future__ import annotations

import ast
import difflib
import hashlib
import warnings
from collections import Counter
from collections.abc import Iterable, Mapping

from ascend_compat.check.finding import Move
from ascend_compat.check.scopes import Module
from ascend_compat.check.tree import Tree
from ascend_compat.check.world import World


class Moves:
    def __init__(self, old: World | None, new: World, declared: Mapping[str, tuple[str, ...]]) -> None:
        """`declared` holds the new homes that shims give to modules and names."""
        self.old = old
        self.new = new
        self.declared = declared
        self._found: dict[str, str | None] = {}
        self._prints: dict[tuple[Tree, str], dict[str, bytes]] = {}

    def relocate(self, target: str) -> str | None:
        """The same thing in the new vLLM, given a missing "module" or "module:name"."""
        if target not in self._found:
            self._found[target] = None
            module, _, name = target.partition(":")
            if not name or self.declared.get(target) != ():
                found = self.by_shim(target)
                self._found[target] = found or (self._name(module, name) if name else self._module(module))
        return self._found[target]

    def by_shim(self, target: str) -> str | None:
        module, _, name = target.partition(":")
        if name and self.declared.get(target):
            return self.declared[target][0]
        for moved, homes in self.declared.items():
            if module == moved or module.startswith(moved + "."):
                for home in (home + module[len(moved) :] for home in homes):
                    found = self.new.module(home)
                    if found and (not name or found.has(name) is not False):
                        return f"{home}:{name}" if name else home
        return None

    def move(self, module: str, name: str) -> Move:
        to = self.relocate(f"{module}:{name}")
        origin = self.old and _origin(self.old, module, name)
        if not to and origin and self.old:
            to = self._renamed(self.old, *origin)
        now = to and _origin(self.new, to.partition(":")[0], to.partition(":")[2])
        if not (self.old and origin and now):
            return Move(name, to, unchanged=False)
        before = self._print(self.old.vllm, *origin)
        return Move(name, to, unchanged=before is not None and before == self._print(self.new.vllm, *now))

    def _name(self, module: str, name: str) -> str | None:
        origin = self.old and _origin(self.old, module, name)
        if self.old and f"{module}.{name}" in self.old.vllm and not origin:
            return self.relocate(f"{module}.{name}")
        home, real = origin or (module, name)
        if (still := self.new.module(home)) and home != module and still.has(real):
            return f"{home}:{real}"
        homes = [
            each for each in self.new.vllm.defining(real) if (m := self.new.module(each)) and m.has(real)
        ]
        if self.old and origin:  # a namesake that was there all along is something else
            known, before = self.old.vllm.defining(real), self._print(self.old.vllm, home, real)
            same = [each for each in homes[:6] if before and self._print(self.new.vllm, each, real) == before]
            fresh = [each for each in homes if each not in known]
            homes = [each for each in same if each in fresh] or fresh or same
        elif len(homes) > 1:
            return None
        best = max(homes, key=lambda each: _likeness(each, home), default=None)
        return best and f"{best}:{real}"

    def _module(self, module: str) -> str | None:
        """The module that holds most of what this one defined or, for a package, passed on."""
        before = self.old and self.old.module(module)
        if not before:
            return None
        own = [n for n, bindings in before.names.items() if bindings[0].node[0] in ("def", "class")]
        names = own or [n for n, bindings in before.names.items() if bindings[0].node[0] == "from"]
        votes = Counter(
            to.partition(":")[0] for name in names[:12] if (to := self.relocate(f"{module}:{name}"))
        )
        if own and votes and sum(votes.values()) * 2 >= len(names[:12]):
            return votes.most_common(1)[0][0]
        last = "." + module.rpartition(".")[2]
        namesakes = [m for m in self.new.vllm.files if m.endswith(last) and m not in before.tree]
        fitting = [m for m in namesakes if not names or any(f"{each}.".startswith(f"{m}.") for each in votes)]
        return max(fitting, key=lambda each: _likeness(each, module), default=None)

    def _renamed(self, old: World, module: str, name: str) -> str | None:
        before, after = (
            old.module(module),
            self.new.module(module) or self.new.module(self.relocate(module) or ""),
        )
        if not (before and after and name in before.names):
            return None
        tag = before.names[name][0].node[0]
        added = [
            n for n, bindings in after.names.items() if n not in before.names and bindings[0].node[0] == tag
        ]
        guess = closest(name, added)
        return guess and f"{after.name}:{guess}"

    def _print(self, tree: Tree, module: str, name: str) -> bytes | None:
        if (tree, module) not in self._prints:
            source = tree.text(module) if module in tree.files else b""
            self._prints[tree, module] = tree.store.get("prints", source, lambda: _fingerprints(source))
        return self._prints[tree, module].get(name)


def closest(name: str, candidates: Iterable[str]) -> str | None:
    """The likeliest new spelling of a name."""
    return next(iter(difflib.get_close_matches(name, sorted(candidates), n=1, cutoff=0.6)), None)


def _likeness(first: str, second: str) -> float:
    return difflib.SequenceMatcher(None, first.split("."), second.split(".")).ratio()


def _origin(world: World, module: str, name: str, hops: int = 8) -> tuple[str, str] | None:
    """The module that defines a name, and what it is called there."""
    home: Module | None = world.module(module)
    if home is None or not hops:
        return None
    for binding in home.names.get(name, ())[:1]:
        node = binding.node
        if node[0] != "from":
            return None if node[0] == "import" else (module, name)
        real = next(real for real, alias, _ in node[3] if alias == name)
        return _origin(world, home.absolute(node[1], node[2]), real, hops - 1)
    return next(filter(None, (_origin(world, source, name, hops - 1) for source in home.stars)), None)


def _fingerprints(source: bytes) -> dict[str, bytes]:
    """A digest of each top-level definition's code, without its name and docstrings."""
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            module = ast.parse(source)
    except (SyntaxError, ValueError):
        return {}
    found = {}
    for node in module.body:
        if isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)):
            for inner in (node, *node.body):
                if isinstance(
                    inner, (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
                ) and ast.get_docstring(inner):
                    del inner.body[0]
            name, node.name = node.name, ""
            found[name] = hashlib.sha256(ast.dump(node).encode()).digest()
        elif isinstance(node, (ast.Assign, ast.AnnAssign)) and node.value:
            for target in node.targets if isinstance(node, ast.Assign) else [node.target]:
                if isinstance(target, ast.Name):
                    found[target.id] = hashlib.sha256(ast.dump(node.value).encode()).digest()
    return found
