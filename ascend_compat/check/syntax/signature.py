"""Signatures, and what happens when a call meets one."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

from ascend_compat.check.syntax.nodes import Kind, Param


def _shown(param: Param) -> str:
    text = {Kind.VAR_POSITIONAL: "*", Kind.VAR_KEYWORD: "**"}.get(param.kind, "") + param.name
    if param.annotation:
        text += f": {param.annotation}"
    if param.default is not None:
        text += f" = {param.default}" if param.annotation else f"={param.default}"
    return text


class Arguments(NamedTuple):
    positional: int
    keywords: tuple[str, ...] = ()
    star: bool = False  # more positional arguments may follow
    double_star: bool = False  # more keywords may follow


class Mismatch(NamedTuple):
    problem: Literal["unknown", "surplus", "twice", "absent"]
    name: str  # for "surplus", the index of the first argument too many


@dataclass(frozen=True)
class Signature:
    params: tuple[Param, ...]
    returns: str | None = None

    @cached_property
    def positional(self) -> list[str]:
        return [param.name for param in self.params if param.kind <= Kind.EITHER]

    @cached_property
    def named(self) -> dict[str, Param]:
        return {
            param.name: param
            for param in self.params
            if param.kind not in (Kind.VAR_POSITIONAL, Kind.VAR_KEYWORD)
        }

    @cached_property
    def required(self) -> list[str]:
        return [name for name, param in self.named.items() if param.default is None]

    @cached_property
    def _kinds(self) -> set[Kind]:
        return {param.kind for param in self.params}

    def takes(self, kind: Kind) -> bool:
        return kind in self._kinds

    def bound(self) -> Signature:
        """The signature as seen through an instance."""
        return Signature(self.params[1:], self.returns) if self.positional else self

    def mismatches(self, call: Arguments) -> list[Mismatch]:
        positional, named = self.positional, self.named
        filled = positional[: call.positional]
        found = []
        if call.positional > len(positional) and not self.takes(Kind.VAR_POSITIONAL):
            found.append(Mismatch("surplus", str(len(positional))))
        for keyword in call.keywords:
            if keyword not in named or named[keyword].kind == Kind.POSITIONAL_ONLY:
                if not self.takes(Kind.VAR_KEYWORD):
                    found.append(Mismatch("unknown", keyword))
            elif keyword in filled:
                found.append(Mismatch("twice", keyword))
        for name in self.required:
            unpacked = call.double_star or (call.star and name in positional)
            if name not in filled and name not in call.keywords and not unpacked:
                found.append(Mismatch("absent", name))
        return found

    def __str__(self) -> str:
        parts = [_shown(param) for param in self.params]
        kinds = [param.kind for param in self.params]
        if Kind.KEYWORD_ONLY in kinds and Kind.VAR_POSITIONAL not in kinds:
            parts.insert(kinds.index(Kind.KEYWORD_ONLY), "*")
        if Kind.POSITIONAL_ONLY in kinds:
            parts.insert(kinds.count(Kind.POSITIONAL_ONLY), "/")
        return f"({', '.join(parts)})" + (f" -> {self.returns}" if self.returns else "")


class Shift(NamedTuple):
    """An argument that is meant for one parameter, and lands on another."""

    meant: str
    got: str


def displaced(meant: Signature, actual: Signature, count: int) -> Shift | None:
    """The first of `count` positional arguments that lands on another parameter.

    A parameter that was only renamed keeps its place, so one of the two names must be known to both.
    """
    for wanted, got in zip(meant.positional[:count], actual.positional, strict=False):
        if wanted.strip("_") != got.strip("_") and (wanted in actual.named or got in meant.named):
            return Shift(wanted, got)
    return None
