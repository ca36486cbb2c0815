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
from ascend_compat.draft.upgrade import Trees
from ascend_compat.resolve.probe import hold
from ascend_compat.sources.names import load_index


@dataclass(frozen=True)
class ProbedSpan:
    probes: tuple[Probe, ...]
    """Empty if nothing was found that separates the two trees."""
    since: str
    until: str | None = None


@dataclass(frozen=True)
class Timeline:
    trees: Trees
    fetched: dict[str, Path]
    """Every release after the old tree and up to the new one, if that is a release."""
    releases: list[str]
    """Those and all that the index has, oldest first."""
    base: str
    """The last release that is known not to have the change."""
    latest: str
    """The release that the new tree is or, if it is none, the next that vLLM will make."""

    @property
    def old(self) -> Path:
        return self.trees.old.folder

    @property
    def new(self) -> Path:
        return self.trees.new.folder

    def span(self, finding: Finding) -> ProbedSpan:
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
        if spans:
            return spans[0]
        # Both trees are alike here, so a gate of the plugin's has opened code that suits neither.
        lacking = (probe for probe in islice(self._candidates(finding), 2) if _holds([probe], self.new))
        return ProbedSpan(tuple(islice(lacking, 1)), self.latest)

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
            yield from ((caller, f'"{member}"') for caller in self.trees.new.modules_naming(f'"{member}"'))

    def _fit(self, probes: tuple[Probe, ...], target: str) -> tuple[ProbedSpan, bool]:
        holding = [name for name in self.releases if self._hold_on(probes, name)]
        early = [name for name in holding if Version(name) <= Version(self.base)]
        later = [name for name in self.releases if Version(name) > Version(self.base)]
        since = next((name for name in later if name in holding and name in self.fetched), self.latest)
        after = [name for name in later if Version(name) >= Version(since)]
        until = next((name for name in after if name not in holding), None)
        inside = after[: after.index(until)] if until else after
        # What vLLM has deleted was also absent before it was written, so something else must date the tree.
        if early and (anchor := self._anchor(target, inside, early)):
            probes, early = (*probes, anchor), []
        if until and self.latest in self.fetched and Version(until) <= Version(self.latest):
            return ProbedSpan(probes, self.latest), False  # the change came, went and came back
        unbroken = [name for name in after if name in holding] == inside
        return ProbedSpan(probes, since, until), unbroken and not early

    def _hold_on(self, probes: Sequence[Probe], release: str) -> bool:
        """Where the index cannot tell, a release is taken to be like the nearer of the two trees."""
        if release in self.fetched:
            return _holds(probes, self.fetched[release])
        nearer = self.new if Version(release) >= Version(self.latest) else self.old
        answers = ((_by_the_index(probe, release), probe) for probe in probes)
        return all(_holds([probe], nearer) if answer is None else answer for answer, probe in answers)

    def _anchor(self, target: str, inside: Sequence[str], early: Sequence[str]) -> Probe | None:
        for probe in self._neighbours(target):
            is_there = _holds([probe], self.new) and all(self._hold_on([probe], name) for name in inside)
            if is_there and not any(self._hold_on([probe], name) for name in early):
                return probe
        return None

    def _neighbours(self, target: str) -> Iterator[Probe]:
        """The target, what holds it, its module's definitions and, if that is gone, the modules beside it."""
        module, path = Target.parse(target)
        members = definitions.members(definitions.definition(self.new, module))
        yield Has(module)
        names = [path, path.partition(".")[0], *members]
        yield from (Has(f"{module}:{name}") for name in names if is_target(f"{module}:{name}"))
        package = module.rpartition(".")[0]
        for other in self.trees.new.texts if module not in self.trees.new.texts else ():
            if other.rpartition(".")[0] == package and is_target(other):
                yield Has(other)


def _by_the_index(probe: Probe, release: str) -> bool | None:
    """Return None if the answer depends on the text of something that the release has."""
    index, (module, path) = load_index(), Target.parse(probe.target)
    rows = [row for row in index.rows(module, path) if row.releases & index.bit("vllm", release)]
    if all(row.kind == "import" for row in rows):
        return isinstance(probe, Lacks)
    is_of_an_instance = "." in path and rows[0].kind == "value"
    return None if probe.text or is_of_an_instance else isinstance(probe, Has)


def _holds(probes: Sequence[Probe], tree: Path) -> bool:
    return hold(probes, "vllm", tree)
