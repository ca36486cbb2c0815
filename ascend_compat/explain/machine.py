"""Which vLLM and plugin an error came from: what the user says, or else the log, or else this Python."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from packaging.version import Version

from ascend_compat.doctor.installed import Installed, elsewhere
from ascend_compat.doctor.problem import Problem
from ascend_compat.doctor.report import examine
from ascend_compat.doctor.survey import folders_here, survey
from ascend_compat.resolve import evidence
from ascend_compat.resolve.catalogue import load_catalogue
from ascend_compat.resolve.identify import Install, identify, parse
from ascend_compat.resolve.loading import Entry
from ascend_compat.resolve.matrix import Matrix, Release
from ascend_compat.sources import obtain
from ascend_compat.support.assessment import Assessment, assess, skipped
from ascend_compat.switches import BUILT_IN

_HERE = "this Python"
_MAIN_SINCE = Version("0.19.1rc2.dev0")  # the plugin's main branch has carried this number ever since


@dataclass(frozen=True)
class Machine:
    vllm: Install | None = None
    plugin: Install | None = None
    pair: Assessment | None = None  # if both are known well enough to select shims
    known_from: str = ""
    variable: str | None = None  # VLLM_VERSION
    problems: Sequence[Problem] = ()  # what doctor finds, if this is the machine
    installed: Installed = field(default_factory=Installed)
    shims_were_on: bool = False  # whether the log says so

    @property
    def is_here(self) -> bool:
        return self.known_from == _HERE

    @property
    def starts(self) -> bool:
        """Whether the pair is known to start with shims on."""
        return bool(self.pair and (self.pair.native or self.pair.status in ("bridged", "partial")))


def describe(plugin: str | None, vllm: str | None, facts: Mapping[str, str], matrix: Matrix) -> Machine:
    return replace(_found(plugin, vllm, facts, matrix), shims_were_on="shims" in facts)


def _found(plugin: str | None, vllm: str | None, facts: Mapping[str, str], matrix: Matrix) -> Machine:
    if plugin is None and vllm is None:
        report = examine(survey(folders_here()))
        here = report.facts
        stated = ((here.vllm, facts.get("vllm")), (here.plugin, facts.get("plugin")))
        agrees = all(
            label is None or (each and label in (each.version, each.release)) for each, label in stated
        )
        shadowed = any(problem.code == "shadowed" for problem in here.problems)
        if agrees and (here.vllm or here.plugin or shadowed):
            variable = facts.get("VLLM_VERSION", os.environ.get("VLLM_VERSION"))
            return Machine(
                here.vllm, here.plugin, report.pair, _HERE, variable, here.problems, report.installed
            )
    one = _install(vllm, facts.get("vllm"), "vllm", matrix)
    other = _install(plugin, facts.get("plugin"), "vllm_ascend", matrix)
    pair = None
    if one and other and _decided(one) and other.written_for:
        pair = assess(one, other, matrix, skip=skipped() & {BUILT_IN})
    source = "the log" if plugin is None and vllm is None else "the options"
    return Machine(
        one, other, pair, source if one or other else "", facts.get("VLLM_VERSION"), (), elsewhere(one, other)
    )


def shims_for(machine: Machine, vllm: str) -> Sequence[Entry]:
    """The shims that the machine would get. `vllm` stands in for a release that is not known."""
    if machine.pair:
        return machine.pair.shims
    plugin = machine.plugin and machine.plugin.release
    spanning = load_catalogue(lambda span: span.has_vllm(vllm))
    return [entry for entry in spanning if not plugin or entry.shim.span.has_plugin(plugin)]


def _decided(vllm: Install) -> bool:
    return bool(vllm.release) or vllm.known_by != "its number"


def _install(option: str | None, logged: str | None, package: str, matrix: Matrix) -> Install | None:
    label = (logged if option is None else option.strip()) or ""
    if option is not None and not parse(label):
        return identify(obtain(option, package).package_dir, matrix)
    return _by_number(label, matrix.vllm if package == "vllm" else matrix.plugins) if parse(label) else None


def _by_number(label: str, releases: Mapping[str, Release]) -> Install:
    """There is no code to look at, so nothing is probed."""
    version, commit = Version(label), evidence.commit_in(label)
    built = (
        row for row in releases.values() if any(evidence.same_commit(commit, each) for each in row.commits)
    )
    row = next(built, None) or next(
        (row for row in releases.values() if Version(row.version) == Version(version.public)), None
    )
    if row:
        return Install(Path(), label, row.version, commit, True, "its number", row.vllm, row.pin)
    earlier = [name for name in releases if Version(name) <= version < _MAIN_SINCE]
    written_for = releases[max(earlier, key=Version)].vllm if earlier else None
    return Install(Path(), label, None, commit, True, "its number", written_for)
