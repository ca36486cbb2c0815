"""Gathers the facts of `doctor` and `status()`."""

from __future__ import annotations

import sys
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from ascend_compat.apply.launch import true_gates
from ascend_compat.doctor import answer, compiled, frameworks, packages, stack, variables
from ascend_compat.doctor.commands import Choice, choices
from ascend_compat.doctor.installed import Installed, here
from ascend_compat.doctor.obstacles import launch_of, refusals
from ascend_compat.doctor.pairing import (
    doubts,
    is_native,
    needs_shims,
    pair_problems,
    proof_problems,
    stops_every_launch,
    strict_problems,
)
from ascend_compat.doctor.problem import Problem
from ascend_compat.doctor.question import Question
from ascend_compat.resolve.distributions import claiming
from ascend_compat.resolve.identify import Install, identify
from ascend_compat.resolve.matrix import load_matrix
from ascend_compat.support.admit import Verdict, admit, check_allowed_words
from ascend_compat.support.assessment import Assessment, assess, skipped
from ascend_compat.switches import is_on


@dataclass(frozen=True)
class Status:
    """What `ascend_compat.status()` returns. A package that is missing is None."""

    vllm: Install | None
    plugin: Install | None
    status: str
    shims: tuple[str, ...] = ()
    broken: tuple[str, ...] = ()  # the features and models that are known not to work
    problems: tuple[Problem, ...] = ()
    features: Mapping[str, str] = field(default_factory=dict)  # each one's result on this pair


@dataclass(frozen=True)
class Report:
    """`Status`, and what only the command prints."""

    facts: Status
    pair: Assessment | None
    installed: Installed
    nearest: Sequence[Choice]  # empty for a pair that is known to work
    notes: Sequence[str]
    unsure: bool  # whether the notes doubt what was asked
    asked: bool  # whether there was a question


def status() -> Status:
    """What is installed and whether it will work, without importing it."""
    return examine(sys.path).facts


def examine_here(question: Question | None = None) -> Report:
    """As a script started here would find things. A console script's own path lacks the working directory."""
    return examine([*filter(None, [packages.working_directory()]), *sys.path], question)


def examine(folders: Sequence[str], question: Question | None = None) -> Report:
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
    state = pair.status if pair and not shadowed else "broken-install"
    vllm = pair.vllm if pair else vllm

    installed = here(vllm, plugin, folders, question.chip if question else None)
    starts = pair and not stops_every_launch(pair)
    works = pair and starts and (pair.status == "bridged" or is_native(pair, installed))
    nearest = [] if works or (problems and not pair) else choices(vllm, plugin, matrix, installed.host)
    if question and nearest and (choice := answer.smallest_change(question, installed, matrix)):
        nearest = [choice]
    problems += pair_problems(vllm, plugin, pair, installed, nearest)
    found, launch = Verdict([], [], []), launch_of(question or Question(), installed)
    if pair and (question or starts):
        found = admit(pair.limitations, launch)
    refused = refusals(pair, found) if pair else ()
    obstacle, move = answer.problem(question, installed, refused, matrix) if question else (None, None)
    problems += filter(None, [obstacle])
    if pair and starts:
        check_allowed_words(pair.limitations, (question or Question()).variables)
        problems += strict_problems(pair, found, nearest)
        if (question and not obstacle) or is_on("ASCEND_COMPAT_STRICT", launch.variables):
            problems += proof_problems(pair, found, launch)
    problems += variables.problems(pair, records["vllm_ascend"])
    if not move or move.plugin == installed.host.plugin:  # their fixes would undo a move to another plugin
        problems += [*stack.problems(installed), *compiled.problems(installed, plugin, folders)]
        problems += frameworks.problems(installed)
    shims = tuple(entry.id for entry in pair.shims) if pair else ()
    features = pair.features if pair else {}
    if question and question.features:
        features = {id: features.get(id, "unproved") for id in question.features}
    facts = Status(vllm, plugin, state, shims, pair.broken if pair else (), tuple(problems), features)
    notes = list(_notes(pair, installed, bool(records["vllm_ascend"]))) if pair else []
    unsure = list(doubts(found, launch)) if question else []
    if question and installed.plugin and not problems:
        cuda = answer.needs_cuda(question, matrix)
        if cuda and cuda not in installed.plugin.architectures:
            unsure.append(f"{cuda} has needed a CUDA kernel, and this plugin has no class of its own for it.")
    return Report(facts, pair, installed, nearest, [*unsure, *notes], bool(unsure), bool(question))


def _notes(pair: Assessment, installed: Installed, registered: bool) -> Iterator[str]:
    if true_gates(pair):
        yield "The plugin would mistake this vLLM for another version. With shims on, it is told the truth."
    if needs_shims(pair):
        yield "To turn shims on: `ascend-compat run -- vllm serve MODEL`, or import ascend_compat first."
    results = pair.standing.results
    if stacks := sorted({record.stack for record in results.features.values() if record.stack}):
        yield f"This pair was run on a CPU stand-in for the NPU, with {'; and with '.join(stacks)}."
    if results.unmet:
        cost = f"These models then cannot be loaded: {', '.join(results.models)}." if results.models else ""
        yield f"That does not meet {', '.join(results.unmet)}: the plugin's pins come first. {cost}".strip()
    if not registered:
        yield "vllm-ascend has no metadata on the path, and vLLM finds plugins only through that."
    if "torch-npu" not in installed.distributions:
        yield "torch-npu is not installed, so nothing can run on an NPU from this Python."
