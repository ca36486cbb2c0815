"""Gathers the facts of `doctor` and `status()`."""

from __future__ import annotations

import sys
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from packaging.version import Version

from ascend_compat import switches
from ascend_compat.apply.guard import allowed
from ascend_compat.apply.launch import refusal, true_gates
from ascend_compat.doctor import answer, compiled, frameworks, packages, stack, variables
from ascend_compat.doctor.commands import Choice, choices
from ascend_compat.doctor.installed import Installed, here
from ascend_compat.doctor.problem import Problem
from ascend_compat.doctor.question import Question
from ascend_compat.doctor.record import series
from ascend_compat.resolve.distributions import claiming
from ascend_compat.resolve.features import BASIC
from ascend_compat.resolve.identify import Install, identify
from ascend_compat.resolve.matrix import load_matrix
from ascend_compat.resolve.models import model_verdict
from ascend_compat.resolve.status import Assessment, assess, skipped

_ANY_LAUNCH = (BASIC, "preemption")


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
    installed: Installed
    nearest: Sequence[Choice]  # empty for a pair that is known to work
    notes: Sequence[str]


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
    verdict = pair.status if pair and not shadowed else "broken-install"
    vllm = pair.vllm if pair else vllm

    installed = here(vllm, plugin, folders, question.chip if question else None)
    works = pair and (
        pair.status == "bridged" or (is_native(pair, installed) and pair.status != "unsupported")
    )
    nearest = [] if works or (problems and not pair) else choices(vllm, plugin, matrix, installed.host)
    if question and nearest and (choice := answer.smallest_change(question, installed, matrix)):
        nearest = [choice]
    problems += _pair_problems(vllm, plugin, pair, installed, nearest)
    if question:
        problems += filter(None, [answer.problem(question, installed, pair, matrix)])
    if pair and switches.is_strict() and pair.status != "unsupported":
        problems += _strict(pair, question or Question(), nearest)
    problems += variables.problems(pair, records["vllm_ascend"])
    problems += [*stack.problems(installed), *compiled.problems(installed, plugin, folders)]
    problems += frameworks.problems(installed)
    shims = tuple(entry.id for entry in pair.shims) if pair else ()
    features = pair.features if pair else {}
    if question and question.features:
        features = {id: features.get(id, "unproved") for id in question.features}
    facts = Status(vllm, plugin, verdict, shims, pair.broken if pair else (), tuple(problems), features)
    notes = list(_notes(pair, installed, bool(records["vllm_ascend"]))) if pair else []
    return Report(
        facts, pair, installed, nearest, [*doubts(pair, question), *notes] if pair and question else notes
    )


def is_native(pair: Assessment, installed: Installed) -> bool:
    """Only the record knows the releases before 0.10."""
    old = installed.plugin and not pair.plugin.release and not pair.plugin.fork_of
    return pair.native or bool(old and installed.plugin and installed.plugin.vllm == installed.vllm)


def doubts(pair: Assessment, question: Question) -> Iterator[str]:
    """What a launch would be warned of."""
    ids = [id for id in question.features if not pair.native and pair.features[id] == "unproved"]
    if ids:
        yield f"Not proved on this pair: {', '.join(ids)}."
    verdicts = (model_verdict(pair, name) for name in question.architectures)
    yield from (verdict.message for verdict in verdicts if verdict and not verdict.broken)


def _strict(pair: Assessment, question: Question, nearest: Sequence[Choice]) -> Iterator[Problem]:
    fix = nearest[0].script if nearest else "unset ASCEND_COMPAT_STRICT"
    features = [id for id in dict.fromkeys([*_ANY_LAUNCH, *question.features]) if id not in allowed()]
    models = () if switches.NEW_MODEL in allowed() else question.architectures
    if cause := refusal(pair):
        yield Problem("strict", f"{cause}.", fix)
    elif found := list(doubts(pair, Question(models, features=features))):
        yield Problem("strict", f"{' '.join(found)} ASCEND_COMPAT_STRICT refuses that.", fix)


def _pair_problems(
    vllm: Install | None,
    plugin: Install | None,
    pair: Assessment | None,
    installed: Installed,
    nearest: Sequence[Choice],
) -> Iterator[Problem]:
    if not nearest:
        return
    fix, own = nearest[0].script, installed.plugin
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
    elif pair.status == "unverified" and own and installed.vllm and _beyond_shims(own.vllm, installed.vllm):
        message = (
            f"vllm-ascend {own.version} is written for vLLM {own.vllm}, and no shim takes it to "
            f"{installed.vllm}."
        )
        yield Problem("wrong-vllm", message, fix)


def _beyond_shims(own: str, vllm: str) -> bool:
    """Shims take a plugin to a later vLLM, and start with 0.10."""
    return series(vllm) < series(own) or (Version(own).release < (0, 10) and vllm != own)


def needs_shims(pair: Assessment) -> bool:
    return bool((pair.shims and not pair.native) or true_gates(pair))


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
