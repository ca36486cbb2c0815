"""Finds probes that tell vLLM with a change from vLLM without it, and the releases on which they hold."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from packaging.version import Version

from ascend_compat.check import Finding
from ascend_compat.declare.fields import is_target
from ascend_compat.declare.probes import Has, Lacks, Probe
from ascend_compat.declare.target import Target
from ascend_compat.draft import definitions
from ascend_compat.resolve.locate import read_text
from ascend_compat.resolve.probe import hold


@dataclass(frozen=True)
class Span:
    probes: tuple[Probe, ...]
    """Empty if nothing was found that separates the two trees."""
    since: str
    until: str | None = None


@dataclass(frozen=True)
class Timeline:
    old: Path
    new: Path
    releases: dict[str, Path]
    """Oldest first. Has every release after the old tree and up to the new one, and perhaps others."""
    base: str
    """The last release that is known not to have the change."""
    latest: str
    """The release that the new tree is or, if it is none, the next that vLLM will make."""

    def span(self, finding: Finding) -> Span:
        """The first candidate that holds on one unbroken run of releases, with the new tree in it."""
        homes = [Has(move.to) for move in finding.moves if move.to and is_target(move.to)][:1]
        extra = [probe for probe in homes if _holds([probe], self.new)]
        separating = (probe for probe in self._candidates(finding) if self._separates(probe))
        spans = []
        for probe in islice(separating, 8):
            span, exact = self._fit((probe, *extra), finding.target)
            if exact:
                return span
            spans.append(span)
        return spans[0] if spans else Span((), self.latest)

    def _separates(self, probe: Probe) -> bool:
        return _holds([probe], self.new) and not _holds([probe], self.old)

    def _candidates(self, finding: Finding) -> Iterator[Probe]:
        for place, text in self._places(finding):
            if is_target(place) and re.match(r"vllm\b", place) and len(text) < 80:
                yield from (Lacks(place, text), Has(place, text))

    def _places(self, finding: Finding) -> Iterator[tuple[str, str]]:
        """Targets, and texts to look for in them: the closest to the change itself first."""
        target, member = finding.target, finding.member
        module, path = Target.parse(target)
        if member and not any(definitions.is_function(tree, target) for tree in (self.old, self.new)):
            yield f"{target}{'.' if path else ':'}{member}", ""
        yield target, ""
        if member:
            typed = re.findall(
                rf"\b{re.escape(member)}: \w+", f"{finding.old_signature} {finding.new_signature}"
            )
            yield from ((target, text) for text in typed)
            yield from ((target, text.format(member)) for text in ("{}:", "self.{} =", "{}"))
        if name := member or path.rpartition(".")[2]:
            yield from ((module, text.format(name)) for text in ("{}", "import {}", "    {},"))
        if path:
            before, after = (definitions.lines(tree, target) for tree in (self.old, self.new))
            yield from ((target, line) for line in (*after, *before) if (line in before) != (line in after))
        # The change may lie in the class, in the type of its result, or in the code that calls the plugin.
        for word in re.findall(r"\b[A-Z]\w+", f"{path} {finding.annotation or ''}"):
            yield from ((f"{module}:{word}", text) for text in ("", f"class {word}"))
        if member:
            if finding.caller:
                yield from ((finding.caller, text) for text in (f"{member}=", member))
            for caller in sorted(self.new.rglob("*.py")):
                if f'"{member}"' in read_text(caller):  # a call by name
                    yield _module(caller.relative_to(self.new.parent)), f'"{member}"'

    def _fit(self, probes: tuple[Probe, ...], target: str) -> tuple[Span, bool]:
        holding = [name for name, tree in self.releases.items() if _holds(probes, tree)]
        early = [name for name in holding if Version(name) <= Version(self.base)]
        later = [name for name in self.releases if Version(name) > Version(self.base)]
        since = next((name for name in later if name in holding), self.latest)
        after = [name for name in later if Version(name) >= Version(since)]
        until = next((name for name in after if name not in holding), None)
        inside = after[: after.index(until)] if until else after
        # What vLLM has deleted was also absent before it was written, so something else must date the tree.
        if early and (anchor := self._anchor(target, inside, early)):
            probes, early = (*probes, anchor), []
        if until and self.latest in self.releases and Version(until) <= Version(self.latest):
            return Span(probes, self.latest), False  # the change came, went and came back
        unbroken = [name for name in after if name in holding] == inside
        return Span(probes, since, until), unbroken and not early

    def _anchor(self, target: str, inside: Sequence[str], early: Sequence[str]) -> Probe | None:
        wanted = [self.old, self.new, *(self.releases[name] for name in inside)]
        unwanted = [self.releases[name] for name in reversed(early)]
        for probe in self._neighbours(target):
            if not any(_holds([probe], tree) for tree in unwanted) and all(
                _holds([probe], tree) for tree in wanted
            ):
                return probe
        return None

    def _neighbours(self, target: str) -> Iterator[Probe]:
        """The target, what holds it, its module's definitions, and then ever more distant modules."""
        module, path = Target.parse(target)
        names = [path, path.partition(".")[0], *definitions.members(definitions.definition(self.new, module))]
        yield Has(module)
        yield from (Has(f"{module}:{name}") for name in names if is_target(f"{module}:{name}"))
        parts = module.split(".")
        for depth in range(len(parts) - 1, 0, -1):
            for file in sorted(self.new.joinpath(*parts[1:depth]).glob("[a-z]*.py")):
                if is_target(near := ".".join([*parts[:depth], file.stem])):
                    yield Has(near)


def _module(file: Path) -> str:
    return ".".join(file.with_suffix("").parts).removesuffix(".__init__")


def _holds(probes: Sequence[Probe], tree: Path) -> bool:
    return hold(probes, "vllm", tree)
