"""Finds a test for each draft that the loop has used, and says what is left for a person."""

from __future__ import annotations

import re
import tempfile
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from ascend_compat.check import Finding
from ascend_compat.check.compare.history import History
from ascend_compat.check.narrowing import Ignored
from ascend_compat.draft import code, proofs
from ascend_compat.draft.drafter import Drafter, Proposal
from ascend_compat.draft.loop import Loop, error_in
from ascend_compat.draft.plan import Plan
from ascend_compat.draft.proofs import Proof
from ascend_compat.draft.trials import Trials, first_failure
from ascend_compat.draft.upgrade import Upgrade
from ascend_compat.logs.symptoms import module_of
from ascend_compat.resolve import local
from ascend_compat.resolve.catalogue import load_catalogue
from ascend_compat.resolve.features import BASIC
from ascend_compat.resolve.locate import module_file
from ascend_compat.switches import BUILT_IN
from ascend_compat.verify.result import Result

#: An eager engine, and then one that is compiled and replays graphs, as a launch does by default.
DEFAULT_LAUNCH = [BASIC, "graph"]
_TESTS_TRIED = 2  # for one shim
_SHOWN = 3  # of the lines and the commits behind a failure


class Need(NamedTuple):
    """Something that a person must do."""

    what: str
    upstream: Sequence[str]
    """vLLM's changes, each in a sentence or as a commit."""
    lines: Sequence[str]
    """The plugin's, as `file:line`."""


@dataclass(frozen=True)
class Outcome:
    plan: Plan
    results: Sequence[Result]
    needs: Sequence[Need]
    not_covered: Sequence[Finding]
    """The breaks that no draft covers, or whose draft a run has shown to be wrong."""

    @property
    def passed(self) -> bool:
        return not first_failure(self.results)


def prove(
    upgrade: Upgrade,
    scenarios: Sequence[str],
    *,
    ours: bool = True,
    ignore: Sequence[str] = (),
    earlier: Path | None = None,
    say: Callable[[str], None] = lambda text: None,
) -> Outcome:
    """`earlier` is a folder whose shims are used too, so that a person can go on where the loop stopped."""
    ignored = Ignored(ignore, upgrade.plugin.package_dir)
    own = {shim.id: shim for shim in (*local.declared(), *(local.in_folder(earlier) if earlier else ()))}
    taken = dict.fromkeys([*own, *(entry.id for entry in load_catalogue(skip=[BUILT_IN]))])
    with tempfile.TemporaryDirectory(prefix="ascend-compat-") as scratch:
        trials = Trials(upgrade, list(own.values()), ours, Path(scratch))
        loop = Loop(Drafter(upgrade, taken), trials, scenarios, say)
        loop.run()
        used, untested = _with_tests(loop)
        report = ignored.applied_to(trials.check(used))
    in_use, still_open = (
        {each.id for each in used if not each.draft},
        {each.target for each in report.uncovered},
    )
    left = [*untested, *(each for each in loop.unfinished if each.id not in in_use)]
    aside = [replace(each, aside=True) for each in left if any(f.target in still_open for f in each.findings)]
    plan = Plan(upgrade, report, (*used, *aside))
    withdrawn = (finding for draft, _ in loop.withdrawn for finding in draft.findings)
    return Outcome(plan, loop.results, list(_needs(loop, plan)), [*loop.uncovered, *withdrawn])


def _with_tests(loop: Loop) -> tuple[list[Proposal], list[Proposal]]:
    """Return the drafts to keep, and those that no test was found for and that the launch passes without."""
    kept = list(loop.in_use)
    for place, draft in enumerate(kept):
        loop.say(f"Testing {draft.id}")
        kept[place] = replace(draft, proof=_working_test(draft, kept, loop.trials))
    doubtful = [each for each in kept if not each.proof]
    if not (loop.passed and doubtful):
        return kept, []
    spare = doubtful
    loop.say(f"Running without the {len(doubtful)} drafts that have no test yet")
    results = loop.trials.launch([each for each in kept if each.proof], loop.scenarios)
    if first_failure(results):
        spare, results = [], loop.results
        for draft in doubtful:
            others = [each for each in kept if each is not draft and each not in spare]
            acted = any(draft.id in result.shims for result in results)
            without = loop.trials.launch(others, loop.scenarios) if acted else results
            if failure := first_failure(without):
                title, error = (
                    f"{failure.name.replace('-', '_')}_needs_it",
                    proofs.pattern_of(str(failure.error)),
                )
                kept[kept.index(draft)] = replace(draft, proof=Proof(title, error, scenario=failure.name))
            else:
                spare, results = [*spare, draft], without
    loop.results = results
    return [each for each in kept if each not in spare], [each for each in spare if not each.refuses]


def _working_test(draft: Proposal, drafts: Sequence[Proposal], trials: Trials) -> Proof | None:
    """Return a test that passes with all the drafts, and fails without this one."""
    others = [each for each in drafts if each.id != draft.id]
    known = [draft.proof] if draft.proof and not draft.proof.caller else []
    for proof in islice([*known, *proofs.to_try(draft.findings, draft.actions)], _TESTS_TRIED):
        if not trials.error_of(proof, drafts) and (error := trials.error_of(proof, others)):
            return proof._replace(fails_with=proofs.pattern_of(error))
    return None


def _needs(loop: Loop, plan: Plan) -> Iterator[Need]:
    """Yield what stops the pair, and then what was refused so that it could start."""
    yield from (_failure(result, plan) for result in loop.results if not result.passed)
    for draft in plan.proposals:
        if draft.refuses:
            lost = ", ".join(map(code.source, draft.broken)) or "a part of the plugin"
            yield _of_findings(
                f"The shim {draft.id} only lets the plugin start. It gives up {lost}.", draft.findings
            )
    for draft, error in loop.withdrawn:
        yield _of_findings(f"A draft was withdrawn, because it failed: {error}", draft.findings)


def _of_findings(what: str, findings: Sequence[Finding]) -> Need:
    findings = sorted(findings, key=lambda each: bool(each.now))  # what has no successor is the trouble
    changes = (f"{each.message} ({each.origin})" if each.origin else each.message for each in findings)
    lines = (f"{each.file}:{each.line}" for each in findings)
    return Need(what, list(dict.fromkeys(changes))[:_SHOWN], list(dict.fromkeys(lines))[:_SHOWN])


def _failure(result: Result, plan: Plan) -> Need:
    """The findings that the error names tell the change. Without any, the history of vLLM's files may."""
    what = f"{result.name} does not pass: {result.error}\nThe log is {result.log}"
    if result.only_calls_differ:
        what = (
            f"{result.name} gives the right output, but the card gets other calls. Undo each difference with "
            f"a shim, or declare it in differences/ if it is harmless. The first is {result.error}\n"
            f"The others are in {result.log}"
        )
    if result.result == "unproved":
        return Need(what, [], [])
    places = list(_places(result))
    words = re.findall(r"\w{4,}", str(result.error).partition("\n")[0]) if result.result != "differs" else []
    drafted = (finding for draft in plan.proposals for finding in draft.findings)
    findings = (*plan.report.uncovered, *drafted)
    named = _of_findings(what, [f for f in findings if (f.member or f.symbol.rpartition(".")[2]) in words])
    plugin = plan.upgrade.plugin.package_dir
    files = (
        (module_file(plugin, module), line) for module, line in places if module.startswith("vllm_ascend")
    )
    lines = [f"{file.relative_to(plugin.parent)}:{line}" for file, line in files if file]
    modules = dict.fromkeys(module for module, _ in places if module.startswith("vllm."))
    history = History(plan.upgrade.old, plan.upgrade.new)
    suspects = modules if result.result != "differs" else ()  # a value is seldom made where it is used
    commits = [f"{module} was changed by {each}" for module in suspects for each in history.subjects(module)]
    upstream = named.upstream or commits or [f"It passes through {module}." for module in modules]
    return Need(what, upstream[:_SHOWN], list(dict.fromkeys([*named.lines[:1], *lines]))[:_SHOWN])


def _places(result: Result) -> Iterator[tuple[str, str]]:
    """Yield the modules and lines behind a failure, the innermost first."""
    if result.result == "differs":  # a device call that differs names them itself
        yield from re.findall(r"(vllm[\w.]+):\S+, line (\d+)", str(result.error))
    elif error := error_in(result):
        yield from ((module_of(each.file) or "", each.line) for each in reversed(error.frames))
