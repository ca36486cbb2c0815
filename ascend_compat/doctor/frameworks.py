"""The vLLM that each installed framework says it works with."""

from __future__ import annotations

import re
from collections.abc import Iterator

from packaging.specifiers import SpecifierSet

from ascend_compat.doctor.answer import recommending, smallest_change
from ascend_compat.doctor.installed import Installed, requirements
from ascend_compat.doctor.problem import Problem
from ascend_compat.doctor.question import Question
from ascend_compat.doctor.record import load_record
from ascend_compat.resolve.matrix import Matrix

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


def mismatches(installed: Installed) -> Iterator[tuple[str, str, list[str]]]:
    """Yield each framework that is outside its range, with a message and the releases of vLLM that fit."""
    for name in FRAMEWORKS:
        ranges = declared(name, installed)
        if installed.vllm and ranges and not any(installed.vllm in each for each in ranges):
            wanted = " or ".join(dict.fromkeys(f"vllm{each}" for each in ranges))
            message = f"{name} {installed.version(name)} declares {wanted}, but vLLM is {installed.vllm}."
            yield name, message, [each for each in load_record().vllm if any(each in rule for rule in ranges)]


def problems(installed: Installed, matrix: Matrix) -> Iterator[Problem]:
    for name, message, fitting in mismatches(installed):
        fix = f"# install a {name} for vLLM {installed.vllm}"
        if choice := smallest_change(Question(), installed, matrix, among=fitting):
            message += f" {recommending(choice, installed)}"
            fix += f", or else:\n{choice.script}"
        yield Problem("framework-mismatch", message, fix)
