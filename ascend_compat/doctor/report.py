"""Gathers the facts of `doctor` and `status()`."""

from __future__ import annotations

import sys
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from ascend_compat.apply.launch import true_gates
from ascend_compat.declare.subjects import Launch
from ascend_compat.doctor import answer, compiled, frameworks, stack, variables
from ascend_compat.doctor.changes import changes
from ascend_compat.doctor.installed import Installed
from ascend_compat.doctor.obstacles import launch_of, refusals, reports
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
from ascend_compat.doctor.recipes import Choice, choices, install_pair
from ascend_compat.doctor.record import load_record
from ascend_compat.doctor.survey import Survey, survey
from ascend_compat.resolve.identify import Install
from ascend_compat.support.admit import Verdict, admit, check_allowed_words
from ascend_compat.support.assessment import Assessment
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
    move: Choice | None  # the pair that a fix or the user's plan moves to
    changes: Sequence[str]  # what the move, or the one from the plugin's own vLLM, changes for the command


def status() -> Status:
    """What is installed and whether it will work, without importing it."""
    return examine(survey(sys.path)).facts


def examine(found: Survey, question: Question | None = None) -> Report:
    pair, installed, matrix = found.pair, found.installed, found.matrix
    starts = pair and not stops_every_launch(pair)
    verdict, launch = Verdict([], [], []), launch_of(question or Question(), installed)
    if pair and (question or starts):
        verdict = admit(pair.limitations, launch)
    nearest = _nearest(found, question)
    problems = [*found.problems, *pair_problems(found.vllm, found.plugin, pair, installed, nearest)]
    obstacle, move = _obstacle(found, question, verdict) if question else (None, None)
    problems += filter(None, [obstacle])
    if pair and starts:
        check_allowed_words(pair.limitations, launch.variables)
        problems += strict_problems(pair, verdict, nearest)
        if (question and not obstacle) or is_on("ASCEND_COMPAT_STRICT", launch.variables):
            problems += proof_problems(pair, verdict, launch)
    problems += variables.problems(pair, found.plugin_records)
    if not move or move.plugin == installed.host.plugin:  # their fixes would undo a move to another plugin
        problems += [*stack.problems(installed), *compiled.problems(installed, found.plugin, found.folders)]
        problems += frameworks.problems(installed, matrix)
    if found.is_a_plan and starts and not move and installed.plugin and installed.vllm != installed.host.vllm:
        move = install_pair(installed.plugin.version, str(installed.vllm), installed.host)
        nearest = [move]

    notes = list(_notes(pair, installed, bool(found.plugin_records))) if pair else []
    said = list(_said_of(question, found, verdict, launch, is_refused=bool(problems))) if question else []
    if question and move and not found.is_a_plan:  # the advised pair may have reports of its own
        there = Installed(installed.host, load_record().plugins[move.plugin], move.vllm)
        said += [(f"After the move: {text}", False) for text, doubt in reports(question, there) if doubt]
    notes = [*(text for text, _ in sorted(said, key=lambda each: not each[1])), *notes]
    unsure = any(is_a_doubt for _, is_a_doubt in said)
    facts, changed = _facts(found, question, problems), _changes(found, question, move)
    return Report(facts, pair, installed, nearest, notes, unsure, bool(question), move, changed)


def _nearest(found: Survey, question: Question | None) -> list[Choice]:
    pair, installed = found.pair, found.installed
    works = pair and not stops_every_launch(pair) and (pair.status == "bridged" or is_native(pair, installed))
    if works or (found.problems and not pair):
        return []
    if question and (choice := answer.smallest_change(question, installed, found.matrix)):
        return [choice]
    return choices(found.vllm, found.plugin, found.matrix, installed.host)


def _obstacle(found: Survey, question: Question, verdict: Verdict) -> tuple[Problem | None, Choice | None]:
    """With no pair, it is what keeps the newest one from running a launch that no pair can run."""
    if found.pair:
        return answer.problem(question, found.installed, refusals(found.pair, verdict), found.matrix)
    if answer.smallest_change(question, found.installed, found.matrix):
        return None, None
    newest = load_record().newest_plugin
    return answer.problem(question, Installed(found.installed.host, newest, newest.vllm), (), found.matrix)


def _facts(found: Survey, question: Question | None, problems: Sequence[Problem]) -> Status:
    pair = found.pair
    shadowed = any(problem.code == "shadowed" for problem in problems)
    features = pair.features if pair else {}
    if question and question.features:
        features = {id: features.get(id, "unproved") for id in question.features}
    return Status(
        found.vllm,
        found.plugin,
        pair.status if pair and not shadowed else "broken-install",
        tuple(entry.id for entry in pair.shims) if pair else (),
        pair.broken if pair else (),
        tuple(problems),
        features,
    )


def _said_of(
    question: Question, found: Survey, verdict: Verdict, launch: Launch, is_refused: bool
) -> Iterator[tuple[str, bool]]:
    """Yield each note on the launch, with whether it is a reason for doubt."""
    yield from ((doubt, True) for doubt in doubts(verdict, launch))
    plugin = found.installed.plugin
    if plugin and not is_refused:
        cuda = answer.needs_cuda(question, found.matrix)
        if cuda and cuda not in plugin.architectures:
            yield f"{cuda} has needed a CUDA kernel, and this plugin has no class of its own for it.", True
    yield from reports(question, found.installed)


def _changes(found: Survey, question: Question | None, move: Choice | None) -> list[str]:
    installed = found.installed
    if move:
        old, new = installed.host.vllm, move.vllm
    else:
        old, new = installed.plugin and installed.plugin.vllm, installed.vllm or ""
    if not (question and question.arguments and old):
        return []
    return [f"From vLLM {old} to {new}: {text}" for text in changes(question.given, old, new)]


def _notes(pair: Assessment, installed: Installed, registered: bool) -> Iterator[str]:
    if true_gates(pair):
        yield "The plugin would mistake this vLLM for another version. With shims on, it is told the truth."
    if needs_shims(pair):
        yield "To turn shims on: `ascend-compat run -- vllm serve MODEL`, or import ascend_compat first."
    results = pair.evidence.results
    on_cards = {record.stack for records in results.cards.values() for record in records.values()}
    yield from (f"This pair has been run on real {stack}." for stack in sorted(on_cards))
    ours = (record for record in results.features.values() if not record.by_user)
    if stacks := sorted({record.stack for record in ours if record.stack}):
        yield f"This pair was run on a CPU stand-in for the NPU, with {'; and with '.join(stacks)}."
    if results.unmet:
        cost = f"These models then cannot be loaded: {', '.join(results.models)}." if results.models else ""
        yield f"That does not meet {', '.join(results.unmet)}: the plugin's pins come first. {cost}".strip()
    if not registered:
        yield "vllm-ascend has no metadata on the path, and vLLM finds plugins only through that."
    if "torch-npu" not in installed.distributions:
        yield "torch-npu is not installed, so nothing can run on an NPU from this Python."
