"""Gathers the facts of `doctor` and `status()`."""

from __future__ import annotations

import sys
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from ascend_compat.apply.launch import true_gates
from ascend_compat.doctor import packages, stack, variables
from ascend_compat.doctor.commands import Choice, choices
from ascend_compat.doctor.problem import Problem
from ascend_compat.resolve.distributions import claiming
from ascend_compat.resolve.identify import Install, identify
from ascend_compat.resolve.matrix import load_matrix
from ascend_compat.resolve.status import Assessment, assess, skipped


@dataclass(frozen=True)
class Status:
    """What `ascend_compat.status()` returns. A package that is missing is None."""

    vllm: Install | None
    plugin: Install | None
    status: str
    shims: tuple[str, ...] = ()
    broken: tuple[str, ...] = ()  # features known not to work
    problems: tuple[Problem, ...] = ()
    features: Mapping[str, str] = field(default_factory=dict)  # each one's result on this pair


@dataclass(frozen=True)
class Report:
    """`Status`, and what only the command prints."""

    facts: Status
    pair: Assessment | None
    stack: stack.Stack
    nearest: Sequence[Choice]  # empty for a pair that is known to work
    notes: Sequence[str]


def status() -> Status:
    """What is installed and whether it will work, without importing it."""
    return examine(sys.path).facts


def examine_here() -> Report:
    """As a script started here would find things. A console script's own path lacks the working directory."""
    return examine([*filter(None, [packages.working_directory()]), *sys.path])


def examine(folders: Sequence[str]) -> Report:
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
    shadowed = any(problem.code == "shadowed" for problem in problems)
    verdict = pair.status if pair and not shadowed else "broken-install"
    vllm = pair.vllm if pair else vllm

    works = pair and (pair.status == "bridged" or (pair.native and pair.status != "unsupported"))
    nearest = [] if works or (problems and not pair) else choices(vllm, plugin, matrix)
    found = stack.find_stack(folders)
    problems += _pair_problems(vllm, plugin, pair, nearest)
    problems += variables.problems(pair, records["vllm_ascend"])
    problems += stack.problems(found, matrix.plugins.get((plugin and plugin.release) or ""))
    shims = tuple(entry.id for entry in pair.shims) if pair else ()
    features = pair.features if pair else {}
    facts = Status(vllm, plugin, verdict, shims, pair.broken if pair else (), tuple(problems), features)
    notes = list(_notes(pair, found, bool(records["vllm_ascend"]))) if pair else []
    return Report(facts, pair, found, nearest, notes)


def _pair_problems(
    vllm: Install | None, plugin: Install | None, pair: Assessment | None, nearest: Sequence[Choice]
) -> Iterator[Problem]:
    if not nearest:
        return
    fix = "\n".join(nearest[0].commands)
    if not pair:
        missing = [
            name for name, there in zip(packages.TITLES.values(), (vllm, plugin), strict=True) if not there
        ]
        yield Problem("not-installed", f"{sys.executable} has no {' and no '.join(missing)}.", fix)
    elif pair.status == "unsupported":
        works = "; ".join(map(str, nearest))
        reason = (pair.reason or "").rstrip(".")
        yield Problem("unsupported-pair", f"{pair} is unsupported: {reason}. These work: {works}.", fix)
    elif pair.plugin.pin and not pair.plugin.release:
        yield Problem(
            "not-pinned",
            f"This vllm-ascend checkout is written for vLLM v{pair.plugin.written_for} or commit "
            f"{pair.plugin.pin}, as its pin files say. vLLM {pair.vllm} is neither.",
            fix,
        )


def _notes(pair: Assessment, found: stack.Stack, registered: bool) -> Iterator[str]:
    if true_gates(pair):
        yield "The plugin would mistake this vLLM for another version. With shims on, it is told the truth."
    if (pair.shims and not pair.native) or true_gates(pair):
        yield "To turn shims on: `ascend-compat run -- vllm serve MODEL`, or import ascend_compat first."
    results = pair.standing.results
    if stacks := sorted({record.stack for record in results.features.values() if record.stack}):
        yield f"This pair was run on a CPU stand-in for the NPU, with {'; and with '.join(stacks)}."
    if results.unmet:
        cost = f"These models then cannot be loaded: {', '.join(results.models)}." if results.models else ""
        yield f"That does not meet {', '.join(results.unmet)}: the plugin's pins come first. {cost}".strip()
    if not registered:
        yield "vllm-ascend has no metadata on the path, and vLLM finds plugins only through that."
    if not found.torch_npu:
        yield "torch-npu is not installed, so nothing can run on an NPU from this Python."
