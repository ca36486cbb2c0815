"""What `check` reports."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

from ascend_compat.check.addition import Addition, Verdict
from ascend_compat.check.syntax.signature import Arguments, Signature
from ascend_compat.declare.subjects import Described, Together, Without
from ascend_compat.declare.target import Target
from ascend_compat.resolve.features import feature_of

BreakKind = Literal[
    "module-missing",
    "name-missing",
    "attribute-missing",
    "call-signature",
    "override-signature",
    "abstract-method",
    "init-attribute",
    "patch-target",
    "return-shape",
    "registered-twice",
    "behaviour",
]

#: How an argument that is passed by position goes wrong.
PositionFault = Literal[
    "surplus",  # no parameter is left for it
    "dropped",  # its parameter is gone, so later arguments fill the wrong ones
    "moved",  # it fills another parameter
]


@dataclass(frozen=True)
class Move:
    """Where one module-level name went."""

    name: str
    to: str | None  # "module:name"
    unchanged: bool  # the same code, apart from comments, docstrings and layout


class Crossing(NamedTuple):
    """A call from vLLM to the plugin, or from the plugin to vLLM, that does not bind as it was meant to."""

    original: str  # vLLM's function or class, as a target
    arguments: Arguments
    meant: Signature  # the one that the caller was written for
    actual: Signature

    @property
    def sent(self) -> list[str]:
        """The parameters that the caller means to fill."""
        unpacked = self.meant.required if self.arguments.star or self.arguments.double_star else ()
        return [*self.meant.positional[: self.arguments.positional], *self.arguments.keywords, *unpacked]


@dataclass(frozen=True, kw_only=True)
class Finding:
    kind: BreakKind
    target: str  # the thing in vLLM, as "module" or "module:Qualified.name"
    member: str | None  # its parameter or attribute
    file: str
    line: int
    site: str  # the plugin's enclosing code, as "module" or "module:Class.method"
    message: str
    now: str | None = None  # where the thing went, or what it is now
    shim: str | None = None
    fatal: bool = False  # known to stop every launch
    old_signature: str | None = None
    new_signature: str | None = None
    replacement: str | None = None  # the plugin's function or class that vLLM calls, as a target
    moves: tuple[Move, ...] = ()  # for an import, one for each name that the plugin takes
    by_position: PositionFault | None = None
    crossing: Crossing | None = None
    caller: str | None = None  # the module of vLLM whose call shows the break
    annotation: str | None = None  # of the result that vLLM expects
    lacking: str | None = None  # the function that vLLM now calls and an NPU lacks, as a target
    commit: str | None = None
    upstream_pr: int | None = None

    @property
    def symbol(self) -> str:
        return Target.parse(self.target).dotted

    @property
    def identity(self) -> tuple[object, ...]:
        """Findings that share this are repeats of one break in one function."""
        names = tuple(move.name for move in self.moves)
        return self.kind, self.target, self.member, self.site, self.replacement, names

    @property
    def origin(self) -> str:
        """The commit and the pull request behind it, as far as they are known."""
        return f"{(self.commit or '')[:10]} {f'#{self.upstream_pr}' if self.upstream_pr else ''}".strip()

    @property
    def in_a_shim(self) -> bool:
        """Whether the code that breaks is a shim's, and not the plugin's."""
        return self.site.startswith("shims.")

    @property
    def features(self) -> list[str]:
        """What it endangers, by its file or, in code that features share, by the name that changed."""
        found = feature_of(self.file) or feature_of(self.member or "")
        return [found] if found and self.file.startswith("vllm_ascend/") else []

    @property
    def unchanged(self) -> bool:
        """Whether this is only a move: everything imported has a new home with the same code."""
        return bool(self.moves) and all(move.unchanged for move in self.moves)

    @property
    def cause(self) -> str:
        """Findings with the same cause come from one upstream change."""
        return self.symbol


#: "either" if settings decide as well. "true" and "false" are for a gate whose answer is kept or passed on.
Side = Literal["if", "else", "either", "true", "false"]


class Branch(NamedTuple):
    """A branch of the plugin's that takes another side on the new vLLM."""

    file: str
    line: int
    site: str  # the enclosing code, as "module" or "module:Class.method"
    was: Side
    now: Side

    @property
    def function(self) -> str:
        return Target.parse(self.site).path or "<module>"


@dataclass(frozen=True)
class Report:
    plugin: str
    old: str | None
    new: str
    findings: tuple[Finding, ...]  # grouped by cause; first the uncovered, and of those the fatal
    unreadable: tuple[tuple[str, str], ...] = ()  # files left out, each with the reason
    notes: tuple[str, ...] = ()
    additions: tuple[Addition, ...] = ()  # what the new vLLM lets a user set or call, and the old did not
    branches: tuple[Branch, ...] = ()  # of the plugin's, which take another side on the new vLLM
    in_baseline: int = 0  # this and the next: how many findings the user has had left out
    set_aside: int = 0

    @property
    def complete(self) -> bool:
        return not self.unreadable

    @property
    def uncovered(self) -> tuple[Finding, ...]:
        return tuple(finding for finding in self.findings if finding.shim is None)

    @property
    def covered(self) -> tuple[Finding, ...]:
        return tuple(finding for finding in self.findings if finding.shim is not None)

    @property
    def ignored(self) -> tuple[Addition, ...]:
        """The additions that a launch must refuse.

        One that is lost only under some features is listed once for each, with that feature in its subject.
        A field that only the HTTP server sees is left out, since a launch cannot recognise it.
        """
        found = []
        for addition in self.additions:
            if addition.verdict is not Verdict.IGNORED or isinstance(addition.subject, Described):
                continue
            if addition.unless:
                found.append(replace(addition, subject=Together(addition.subject, Without(addition.unless))))
            elif not addition.features:
                found.append(addition)
            for feature in addition.features:
                losses = tuple(loss for loss in addition.losses if loss.feature == feature)
                found.append(replace(addition, subject=Together(addition.subject, feature), losses=losses))
        return tuple(found)


def by_cause(findings: Iterable[Finding]) -> dict[str, list[Finding]]:
    groups: dict[str, list[Finding]] = {}
    for finding in findings:
        groups.setdefault(finding.cause, []).append(finding)
    return groups
