"""Sorts uncovered findings into upstream changes, each with the versions that it spans."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache

from packaging.version import Version

from ascend_compat import check
from ascend_compat.check import Finding
from ascend_compat.declare.target import Target
from ascend_compat.draft.actions import is_move
from ascend_compat.draft.probes import ProbedSpan, Timeline
from ascend_compat.draft.upgrade import Upgrade
from ascend_compat.resolve.identify import Install, parse
from ascend_compat.resolve.matrix import Matrix
from ascend_compat.sources import Source, obtain
from ascend_compat.sources.names import load_index


@dataclass(frozen=True)
class Change:
    name: str
    findings: tuple[Finding, ...]
    span: ProbedSpan
    adapted_in: str | None


def timeline(upgrade: Upgrade, matrix: Matrix) -> Timeline:
    """Fetch the releases between two releases. Of all others, the index of names is asked."""
    known, base, release = sorted(matrix.vllm, key=Version), upgrade.base, upgrade.release
    trees = {release: upgrade.new.package_dir} if release else {}
    for name in known:
        if release and Version(base) < Version(name) < Version(release):
            trees[name] = obtain(name, "vllm").package_dir
    latest = release or _next_release(upgrade.new, base, Version(known[-1]))
    indexed = [name for name in known if name in load_index().releases["vllm"]]
    return Timeline(upgrade.trees, trees, sorted({*trees, *indexed}, key=Version), base, latest)


def _next_release(tree: Source, base: str, newest: Version) -> str:
    """A build of main is numbered after the release before it, or as a candidate for the one after."""
    label = parse(tree.version)
    if not label or label <= Version(base):
        label = newest
    is_candidate = bool(label.pre) and not label.micro
    return f"{label.major}.{label.minor + (not is_candidate)}.0"


def changes(
    findings: Sequence[Finding], line: Timeline, adapted_in: Callable[[Sequence[Finding], str], str | None]
) -> list[Change]:
    spans: dict[object, ProbedSpan] = {}
    groups: dict[object, list[Finding]] = {}
    first: dict[object, Finding] = {}
    for finding in findings:
        if _subject(finding) not in spans:
            spans[_subject(finding)] = line.span(finding)
        span = spans[_subject(finding)]
        # One function of the plugin's may be patched into several places, and all break together.
        # Likewise, one shim serves all of vLLM's calls of a function that an NPU lacks.
        shared = finding.replacement if finding.crossing else finding.lacking
        twin = first.setdefault(shared or finding, finding)
        groups.setdefault(twin.commit or (_stem(twin), twin.cause, span.since), []).append(finding)
    made = []
    for group in groups.values():
        span = _joined([spans[_subject(finding)] for finding in group])
        made.append(Change(_stem(group[0]), tuple(group), span, adapted_in(group, span.since)))
    return made


def _subject(finding: Finding) -> tuple[str, str | None]:
    return finding.target, finding.member


def _joined(spans: Sequence[ProbedSpan]) -> ProbedSpan:
    """The parts of one change arrive together, so one part's probes do for all."""
    return next((span for span in spans if span.probes), spans[0])


def _stem(finding: Finding) -> str:
    """A file name that says what changed. Two members of a class have two, as their changes are unrelated."""
    module, path = Target.parse(finding.target)
    words = path.split(".") if path else module.split(".")[1:][-2:]
    if finding.kind == "registered-twice":
        words = [str(finding.member), "registered twice"]
    elif finding.lacking:
        words = [str(finding.member), "on the npu"]
    elif is_move(finding):
        words += [finding.member or "", "moved" if finding.now else "removed"]
    elif finding.kind in ("attribute-missing", "init-attribute", "behaviour"):
        ending = {"attribute-missing": "removed", "init-attribute": "added"}.get(finding.kind, "changed")
        words += [finding.member or "", ending]
    else:
        words.append({"abstract-method": "abstract", "return-shape": "result"}.get(finding.kind, "changed"))
    title = " ".join(words).replace("MoE", "Moe").replace("LoRA", "Lora")
    snake = re.sub(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})", "_", title)
    return "_".join(re.findall(r"[a-z0-9]+", snake.lower()))


class LaterPlugins:
    """Finds the first plugin release that no longer has a break, by checking those that might still."""

    def __init__(self, plugin: Install, new: Source, matrix: Matrix, fetch: bool) -> None:
        self._matrix, self._new, self._released, self._fetch = matrix, new, plugin.release, fetch
        self._subjects = cache(self._check)

    def __call__(self, findings: Sequence[Finding], since: str) -> str | None:
        for name in sorted(self._matrix.plugins, key=Version):
            if self._released and Version(name) <= Version(self._released):
                continue
            own = str(self._matrix.plugins[name].vllm)
            if Version(own) >= Version(since):
                return name
            if self._released and self._fetch and self._subjects(name).isdisjoint(map(_subject, findings)):
                return name
        return None

    def _check(self, name: str) -> set[tuple[str, str | None]]:
        own = obtain(self._matrix.plugins[name].vllm, "vllm")
        return set(
            map(
                _subject,
                check.run(obtain(name, "vllm_ascend"), own, self._new, False, with_additions=False).findings,
            )
        )
