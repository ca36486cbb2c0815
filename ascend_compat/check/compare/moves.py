"""Where a module, a name or a member went."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping

from ascend_compat.check.finding import Move
from ascend_compat.check.infer.program import Program
from ascend_compat.check.infer.scopes import Module
from ascend_compat.check.syntax import nodes
from ascend_compat.check.syntax.fingerprint import fingerprint
from ascend_compat.declare.target import Target
from ascend_compat.sources.homes import closest, new_home


class Moves:
    def __init__(self, old: Program | None, new: Program, declared: Mapping[str, tuple[str, ...]]) -> None:
        """`declared` holds the new homes that shims give to modules and names."""
        self.old = old
        self.new = new
        self.declared = declared
        self._found: dict[str, str | None] = {}

    def relocate(self, target: str) -> str | None:
        """The same thing in the new vLLM, given a missing "module" or "module:name"."""
        if target not in self._found:
            self._found[target] = None
            module, name = Target.parse(target)
            if not name or self.declared.get(target) != ():
                found = self.by_shim(target)
                self._found[target] = found or (self._name(module, name) if name else self._module(module))
        return self._found[target]

    def by_shim(self, target: str) -> str | None:
        module, name = Target.parse(target)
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
        now = to and _origin(self.new, *Target.parse(to))
        if not (self.old and origin and now):
            return Move(name, to, unchanged=False)
        before = fingerprint(self.old.vllm, *origin)
        return Move(name, to, unchanged=before is not None and before == fingerprint(self.new.vllm, *now))

    def _name(self, module: str, name: str) -> str | None:
        origin = self.old and _origin(self.old, module, name)
        if self.old and f"{module}.{name}" in self.old.vllm and not origin:
            return self.relocate(f"{module}.{name}")
        home, real = origin or (module, name)
        if (still := self.new.module(home)) and home != module and still.has(real):
            return f"{home}:{real}"
        homes = [
            each for each in self.new.search.defining(real) if (m := self.new.module(each)) and m.has(real)
        ]
        if self.old and origin:
            known, before = self.old.search.defining(real), fingerprint(self.old.vllm, home, real)
            same = [each for each in homes[:6] if before and fingerprint(self.new.vllm, each, real) == before]
            best = new_home(home, same, known) or new_home(home, homes, known) or new_home(home, same, ())
        else:
            best = homes[0] if len(homes) == 1 else None
        return best and f"{best}:{real}"

    def _module(self, module: str) -> str | None:
        """The module that holds most of what this one defined or, for a package, passed on."""
        before = self.old and self.old.module(module)
        if not before:
            return None
        own = [name for name in before.names if isinstance(before.statement_of(name), nodes.Definition)]
        names = own or [name for name in before.names if type(before.statement_of(name)) is nodes.ImportFrom]
        votes = Counter(
            Target.parse(to).module for name in names[:12] if (to := self.relocate(f"{module}:{name}"))
        )
        if own and votes and sum(votes.values()) * 2 >= len(names[:12]):
            return max(votes, key=votes.__getitem__)
        last = "." + module.rpartition(".")[2]
        namesakes = [m for m in self.new.vllm.files if m.endswith(last) and m not in before.tree]
        fitting = [m for m in namesakes if not names or any(f"{each}.".startswith(f"{m}.") for each in votes)]
        return new_home(module, fitting, ())

    def _renamed(self, old: Program, module: str, name: str) -> str | None:
        before, after = (
            old.module(module),
            self.new.module(module) or self.new.module(self.relocate(module) or ""),
        )
        if not (before and after and name in before.names):
            return None
        kind = _kind(before, name)
        added = [each for each in after.names if each not in before.names and _kind(after, each) is kind]
        guess = closest(name, added)
        return guess and f"{after.name}:{guess}"


def _origin(program: Program, module: str, name: str, hops: int = 8) -> Target | None:
    """The module that defines a name, and what it is called there."""
    home: Module | None = program.module(module)
    if home is None or not hops:
        return None
    if node := home.statement_of(name):
        if type(node) is nodes.ImportFrom:
            return _origin(program, home.source_of(node), node.original(name), hops - 1)
        return None if type(node) is nodes.Import else Target(module, name)
    return next(filter(None, (_origin(program, source, name, hops - 1) for source in home.stars)), None)


def _kind(module: Module, name: str) -> type:
    node = module.statement_of(name)
    return nodes.ClassDef if nodes.is_class(node) else nodes.Def if nodes.is_function(node) else type(node)
