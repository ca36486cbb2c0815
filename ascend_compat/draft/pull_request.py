"""What `new --prove` found, as the text of a pull request and as annotations for GitHub."""

from __future__ import annotations

from collections.abc import Iterator

from ascend_compat.check import render
from ascend_compat.draft.proving import Outcome
from ascend_compat.markdown import escaped, folded, table
from ascend_compat.markdown import with_code_spans as prose

STAND_IN = "The runs used a CPU stand-in for the NPU. Nothing has run on Ascend hardware."


def verdict(outcome: Outcome) -> str:
    if not outcome.passed:
        failing = ", ".join(result.name for result in outcome.results if not result.passed)
        return f"The pair does not pass {failing} yet."
    names, last = ", ".join(result.name for result in outcome.results), outcome.results[-1]
    if not last.calls:
        return f"The pair is the plugin's native pair, and passes {names}."
    return f"The pair passes {names}, with the same device calls as {last.reference}."


def as_markdown(outcome: Outcome) -> Iterator[str]:
    report, proposals = outcome.plan.report, outcome.plan.proposals
    yield from (f"## Bridge {escaped(report.plugin)} to {escaped(report.new)}", "")
    yield f"{escaped(verdict(outcome))} {STAND_IN}"
    if outcome.needs:
        yield from ("", "### What needs a person", "")
    for need in outcome.needs:
        yield f"- {escaped(need.what)}"
        yield from (f"  - vLLM: {prose(change)}" for change in need.upstream)
        yield from (f"  - The plugin: {prose(f'`{line}`')}" for line in need.lines)
    rows = [
        [f"`{each.id}`", prose(each.findings[0].message), escaped(each.findings[0].origin), _test(each.proof)]
        for each in proposals
        if not each.aside
    ]
    if rows:
        yield from (
            "",
            "### Shims",
            "",
            *table([["Shim", "What changed", "In vLLM's commit", "Test"], *rows]),
        )
    if report.uncovered:
        title = f"Breaks that no shim covers yet: {len(report.uncovered)}. Their drafts are in drafts/"
        yield from folded(title, list(render.causes_as_markdown(report.uncovered))[1:])


def _test(proof: object) -> str:
    return "fails without it" if proof else "**none yet**"


def as_github(outcome: Outcome) -> Iterator[str]:
    """The first needs are the scenarios that do not pass."""
    failures = sum(not result.passed for result in outcome.results)
    for place, need in enumerate(outcome.needs):
        level = "error" if place < failures else "warning"
        file, _, line = next(iter(need.lines), "").rpartition(":")
        where = {"file": file, "line": line} if file else {}
        yield render.annotation(level, "\n".join([need.what, *need.upstream]), **where)
    yield f"{verdict(outcome)} {STAND_IN}"
