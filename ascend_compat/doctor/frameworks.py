"""The vLLM that each installed framework says it works with."""

from __future__ import annotations

import re
from collections.abc import Iterator

from packaging.specifiers import SpecifierSet

from ascend_compat.doctor.commands import install_pair, plugin_for
from ascend_compat.doctor.installed import Installed, requirements
from ascend_compat.doctor.problem import Problem
from ascend_compat.doctor.record import load_record

FRAMEWORKS = ("verl", "ms-swift", "lmcache", "vllm-omni")


def declared(name: str, installed: Installed) -> list[SpecifierSet]:
    """Any of them will do: each extra may have its own."""
    version = installed.version(name)
    if not version:
        return []
    if name == "vllm-omni":  # it is numbered as its vLLM, and warns of any other
        return [SpecifierSet(f"=={version.major}.{version.minor}.*")] if version.release > (0, 2) else []
    distribution = installed.distributions[name]
    # ms-swift has its range only in a table of its description.
    table = re.findall(r"(?m)^\| *vllm *\| *((?:[<>=]=?[\d.]*\d,? *)+)\|", distribution.read_text("METADATA"))
    listed = [each.specifier for each in requirements(distribution) if each.name.lower() == "vllm"]
    return listed or [SpecifierSet(each) for each in table]


def problems(installed: Installed) -> Iterator[Problem]:
    releases, vllm = list(load_record().vllm), installed.vllm
    for name in FRAMEWORKS:
        ranges = declared(name, installed)
        if not vllm or not ranges or any(vllm in each for each in ranges):
            continue
        fitting = [each for each in releases if plugin_for(each) and any(each in rule for rule in ranges)]
        fix = f"# install a {name} for vLLM {vllm}"
        if fitting:
            nearest = min(fitting, key=lambda each: abs(releases.index(each) - releases.index(vllm)))
            fix += f", or else:\n{install_pair(str(plugin_for(nearest)), nearest, installed.host).script}"
        wanted = " or ".join(dict.fromkeys(f"vllm{each}" for each in ranges))
        message = f"{name} {installed.version(name)} declares {wanted}, but vLLM is {vllm}."
        yield Problem("framework-mismatch", message, fix)
