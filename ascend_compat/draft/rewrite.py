"""How vLLM rewrote its own code when it changed an interface. That rewrite is the adapter."""

from __future__ import annotations

import ast
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from ascend_compat.check.syntax import outline
from ascend_compat.declare.target import Target
from ascend_compat.draft.alignment import differences, is_negation, likeness, negation
from ascend_compat.draft.definitions import FunctionNode
from ascend_compat.resolve.locate import read_text
from ascend_compat.resolve.statements import INDENT, statements
from ascend_compat.sources.homes import nearness

_FILES = 40  # worth parsing for one question
_MOVED = 0.8  # how alike a function must be to count as one that has moved
_AGREEMENT = 2 / 3  # of the places. Lining up a function that was much edited gives a few wrong pairs


@dataclass(frozen=True)
class Code:
    """A function or a method. It is parsed only when its text does not answer a question."""

    module: str
    path: str
    text: str

    @cached_property
    def node(self) -> FunctionNode:
        try:
            node, *_ = outline.parse_statement(self.text)
        except (SyntaxError, ValueError):  # `check` has named the file
            node, *_ = outline.parse_statement("def unreadable(): ...")
        assert isinstance(node, FunctionNode)
        return node

    @property
    def name(self) -> str:
        return self.path.rpartition(".")[2]

    @property
    def target(self) -> str:
        return f"{self.module}:{self.path}"

    @property
    def owner(self) -> str:
        """The name of its class, or an empty string."""
        return self.path.rpartition(".")[0]

    @property
    def parameters(self) -> list[str]:
        spec = self.node.args
        return [each.arg for each in (*spec.posonlyargs, *spec.args, *spec.kwonlyargs)]

    def default_of(self, name: str) -> ast.Constant | None:
        """Return a parameter's default, if that is a constant."""
        spec = self.node.args
        positional = zip(reversed([*spec.posonlyargs, *spec.args]), reversed(spec.defaults), strict=False)
        for parameter, default in (*positional, *zip(spec.kwonlyargs, spec.kw_defaults, strict=True)):
            if parameter.arg == name and isinstance(default, ast.Constant):
                return default
        return None

    def nodes(self) -> Iterator[ast.AST]:
        return (node for statement in self.node.body for node in ast.walk(statement))


class Package:
    """The source of one release or commit."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._naming: dict[str, list[str]] = {}
        self._functions: dict[str, dict[str, Code]] = {}

    @cached_property
    def texts(self) -> dict[str, str]:
        """By module."""
        files = sorted(self.folder.rglob("*.py"))
        names = (".".join(file.relative_to(self.folder.parent).with_suffix("").parts) for file in files)
        return {
            name.removesuffix(".__init__"): read_text(file) for name, file in zip(names, files, strict=True)
        }

    def modules_naming(self, *words: str) -> list[str]:
        for word in words:
            if word not in self._naming:
                self._naming[word] = [module for module, text in self.texts.items() if _has(text, word)]
        return sorted(set(self.texts).intersection(*(self._naming[word] for word in words)))

    def functions(self, module: str) -> dict[str, Code]:
        """Return the module's functions and methods, by their qualified names."""
        if module not in self._functions:
            self._functions[module] = {
                code.path: code for code in _functions(module, self.texts.get(module, ""))
            }
        return self._functions[module]

    def function(self, target: str) -> Code | None:
        module, path = Target.parse(target)
        return self.functions(module).get(path)

    def functions_naming(self, *words: str, near: str) -> Iterator[Code]:
        """Yield the functions that have all of the words, from the modules that are nearest to `near`."""
        for module in _nearest(self.modules_naming(*words), near):
            for code in self.functions(module).values():
                if all(_has(code.text, word) for word in words):
                    yield code


def _functions(module: str, text: str) -> Iterator[Code]:
    for outer in statements(text):
        if outer.keyword == "class":
            members = (each for each in statements(outer.text, INDENT) if each.keyword not in (None, "class"))
            yield from (Code(module, f"{outer.name}.{each.name}", each.text) for each in members)
        elif outer.keyword:
            yield Code(module, str(outer.name), outer.text)


def _has(text: str, word: str) -> bool:
    return word in text and bool(re.search(rf"{re.escape(word)}(?<!\w{re.escape(word)})(?!\w)", text))


def _nearest(modules: Iterable[str], near: str) -> list[str]:
    return sorted(modules, key=lambda module: nearness(module, near), reverse=True)[:_FILES]


class Use(NamedTuple):
    """An expression in one version of vLLM, and what the other version has in its place."""

    node: ast.expr
    code: Code
    replacement: ast.expr | None
    """None if it was kept, or deleted."""
    counterpart: Code | None

    @property
    def found(self) -> Found | None:
        return (
            Found(self.replacement, self.counterpart.module)
            if self.replacement and self.counterpart
            else None
        )


class Rewrite(NamedTuple):
    """From one version of vLLM to another, in either direction."""

    source: Package
    target: Package

    @property
    def reversed(self) -> Rewrite:
        return Rewrite(self.target, self.source)

    def counterpart(self, code: Code) -> Code | None:
        """Return the other version of a function, which may have moved to another class or module."""
        if same := self.target.function(code.target):
            return same
        modules = _nearest(self.target.modules_naming(f"def {code.name}"), code.module)
        changed = (module for module in modules if self.target.texts[module] != self.source.texts.get(module))
        candidates = [
            other
            for module in changed
            for other in self.target.functions(module).values()
            if other.name == code.name and not self.source.function(other.target)
        ]
        best = max(candidates, key=lambda other: likeness(code.node, other.node), default=None)
        return best if best and likeness(code.node, best.node) >= _MOVED else None

    def uses(self, codes: Iterable[Code], is_wanted: Callable[[ast.expr], object]) -> Iterator[Use]:
        """Yield each wanted expression in these functions. `y` in place of `not x` is `not y` for `x`."""
        for code in codes:
            wanted = [node for node in code.nodes() if isinstance(node, ast.expr) and is_wanted(node)]
            other = self.counterpart(code) if wanted else None
            pairs = differences(code.node, other.node) if other and other.text != code.text else ()
            swaps = {one: two for one, two in pairs if isinstance(two, ast.expr)}
            for one, two in list(swaps.items()):
                if is_negation(one) and not is_negation(two):
                    swaps[negation(one)] = negation(two)
            yield from (Use(node, code, swaps.get(node), other) for node in wanted)


class Found(NamedTuple):
    """An expression, and the module whose names it uses."""

    value: ast.expr
    module: str


def agreed(places: Iterable[Found | None]) -> Found | None:
    """Return the expression that the places agree on, if they do. None is a place that has another."""
    places = list(places)
    found = [each for each in places if each]
    for text, count in Counter(ast.unparse(each.value) for each in found).most_common(1):
        if count >= _AGREEMENT * len(places):
            return next(each for each in found if ast.unparse(each.value) == text)
    return None
