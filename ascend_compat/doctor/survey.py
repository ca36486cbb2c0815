"""Finds which vLLM and plugin a script would import, and what else is installed beside them."""

from __future__ import annotations

import sys
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from ascend_compat.doctor import packages
from ascend_compat.doctor.installed import Installed, here
from ascend_compat.doctor.problem import Problem
from ascend_compat.errors import CompatError
from ascend_compat.resolve.distributions import Distribution, claiming
from ascend_compat.resolve.identify import Install, identify, parse
from ascend_compat.resolve.matrix import Matrix, load_matrix
from ascend_compat.support.assessment import Assessment, assess, skipped


@dataclass(frozen=True)
class Survey:
    matrix: Matrix
    folders: Sequence[str]
    vllm: Install | None
    plugin: Install | None
    pair: Assessment | None
    installed: Installed
    plugin_records: Sequence[Distribution]
    problems: Sequence[Problem]
    """Those of the two packages themselves."""
    is_a_plan: bool = False
    """True if `vllm` is one that the user thinks of moving to."""


def folders_here(first: Sequence[str] = ()) -> list[str]:
    """Where a script started here would look. A console script's own path lacks the working directory."""
    return [*filter(None, [packages.working_directory(), *first]), *sys.path]


def survey(folders: Sequence[str], chip: str | None = None) -> Survey:
    matrix = load_matrix()
    problems: list[Problem] = []
    installs, records = [], {}
    for package in packages.TITLES:
        path, shadow = packages.locate(package, folders)
        installs.append(identify(path, matrix) if path else None)
        records[package] = claiming(package, folders)
        problems += filter(None, [shadow, *packages.problems(package, installs[-1], records[package])])
    vllm, plugin = installs
    pair = assess(vllm, plugin, matrix, skip=skipped()) if vllm and plugin else None
    vllm = pair.vllm if pair else vllm
    installed = here(vllm, plugin, folders, chip)
    return Survey(matrix, folders, vllm, plugin, pair, installed, records["vllm_ascend"], problems)


def after_moving(found: Survey, label: str) -> Survey:
    """Return the survey as it would be with this release of vLLM."""
    release = next((name for name in found.matrix.vllm if parse(name) == parse(label.strip())), None)
    if not release:
        raise CompatError(f"vLLM {label} is no known release. `ascend-compat matrix` lists them.")
    if not (found.plugin and found.installed.plugin):
        raise CompatError("--vllm asks about a move from here, and no release of vllm-ascend is installed.")
    code = found.matrix.vllm[release].code[0]
    vllm = Install(Path("vllm"), release, release, None, True, "matrix", code=code)
    pair = assess(vllm, found.plugin, found.matrix, skip=skipped())
    others = {name: each for name, each in found.installed.distributions.items() if name != "vllm"}
    installed = replace(found.installed, vllm=release, distributions=others)
    return replace(found, vllm=vllm, pair=pair, installed=installed, is_a_plan=True)
