"""A report as terminal text, JSON, Markdown for a pull request, or GitHub annotations."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import groupby

from ascend_compat.check.addition import Addition, Verdict
from ascend_compat.check.additions import wording
from ascend_compat.check.finding import Branch, Finding, Report, by_cause
from ascend_compat.markdown import folded, table
from ascend_compat.markdown import with_code_spans as prose

_JSON_KEYS = [
    "kind",
    "symbol",
    "member",
    "file",
    "line",
    "message",
    "now",
    "shim",
    "site",
    "fatal",
    "commit",
    "upstream_pr",
    "features",
]
_PLACES_SHOWN = 3
_PULL_REQUESTS = "https://github.com/vllm-project/vllm/pull/"


def as_json(report: Report) -> dict[str, object]:
    return {
        "plugin": report.plugin,
        "old": report.old,
        "new": report.new,
        "complete": report.complete,
        "unreadable": [{"file": file, "error": why} for file, why in report.unreadable],
        "in_baseline": report.in_baseline,
        "set_aside": report.set_aside,
        "notes": list(report.notes),
        "findings": [{key: getattr(finding, key) for key in _JSON_KEYS} for finding in report.findings],
        "additions": [_addition_as_json(addition) for addition in report.additions],
        "branches": [branch._asdict() for branch in report.branches],
    }


def _addition_as_json(addition: Addition) -> dict[str, object]:
    return {
        "kind": addition.kind,
        "name": addition.name,
        "symbol": addition.symbol,
        "verdict": addition.verdict.value,
        "shim": addition.shim,
        "readers": list(addition.readers),
        "losses": [loss._asdict() for loss in addition.losses],
        "message": wording.reason(addition),
    }


def _title(report: Report) -> str:
    return (
        f"{report.plugin}, from {report.old} to {report.new}"
        if report.old
        else f"{report.plugin} on {report.new}"
    )


def _count(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"


def _verdict(report: Report) -> str:
    left_out = report.in_baseline + report.set_aside
    if not report.findings:
        text = "No other breaks found." if left_out else "No breaks found."
    else:
        fatal = sum(finding.fatal for finding in report.uncovered)
        text = f"{_breaks(report.findings)}; {len(report.uncovered)} without a shim"
        text += f", of which {fatal} stop every launch." if fatal else "."
    if report.in_baseline:
        text += f" Left out: {report.in_baseline} that the baseline has."
    if report.set_aside:
        text += f" Set aside: {report.set_aside}."
    if not report.complete:
        text += f" The result is incomplete: {_count(len(report.unreadable), 'file')} could not be read."
    return text


def _breaks(findings: Sequence[Finding]) -> str:
    return f"{_count(len(findings), 'break')} from {_count(len(by_cause(findings)), 'cause')}"


def _sentence(finding: Finding) -> str:
    unchanged = ", unchanged" if finding.unchanged else ""
    return finding.message + (f" Now: `{finding.now}`{unchanged}." if finding.now else "")


def _origins(findings: list[Finding]) -> list[tuple[str | None, int | None]]:
    return list(dict.fromkeys((f.commit, f.upstream_pr) for f in findings if f.commit or f.upstream_pr))


def _additions_title(report: Report) -> str:
    return f"Settings and routes that the new vLLM adds: {wording.counts(report.additions)}"


def _branches_title(report: Report) -> str:
    return f"Branches of the plugin that the new vLLM switches: {len(report.branches)}"


def _addition_lines(report: Report) -> Iterator[str]:
    """The many that simply work are only counted."""
    for addition in wording.by_verdict(report.additions):
        if addition.verdict not in (Verdict.HANDLED, Verdict.OTHER_HARDWARE):
            yield f"  {addition.name}  [{addition.verdict.value}]  {wording.reason(addition)}"


def _branch_lines(report: Report) -> Iterator[str]:
    """One line for each file, with the side that now runs after each line number."""
    for file, in_file in groupby(report.branches, lambda branch: branch.file):
        sides: dict[str, list[str]] = {}
        for branch in in_file:
            sides.setdefault(branch.function, []).append(f"{branch.line} {branch.now}")
        yield f"  {file}  " + "; ".join(f"{function} ({', '.join(each)})" for function, each in sides.items())


def _covered_title(report: Report) -> str:
    return f"Covered by shims: {_breaks(report.covered)}"


def _alike(findings: Sequence[Finding]) -> list[list[Finding]]:
    """Group the findings of one cause that differ only in their place."""
    groups: dict[object, list[Finding]] = {}
    for finding in findings:
        groups.setdefault((_sentence(finding), finding.shim), []).append(finding)
    return list(groups.values())


def _places(findings: Sequence[Finding], whole: bool, quote: str = "") -> str:
    places = list(dict.fromkeys(f"{quote}{each.file}:{each.line}{quote}" for each in findings))
    if whole or len(places) <= _PLACES_SHOWN + 1:
        return ", ".join(places)
    return f"{', '.join(places[:_PLACES_SHOWN])} and {len(places) - _PLACES_SHOWN} more"


def _cause_lines(findings: Sequence[Finding], whole: bool) -> Iterator[str]:
    for cause, caused in by_cause(findings).items():
        marks = ["stops every launch"] if any(each.fatal and not each.shim for each in caused) else []
        marks += dict.fromkeys(each.origin for each in caused if each.origin)
        yield from ("", cause + (f"  ({'; '.join(marks)})" if marks else ""))
        for alike in _alike(caused):
            first, features = alike[0], sorted({feature for each in alike for feature in each.features})
            shim = f"covered by {first.shim}" if first.shim else "NO SHIM"
            yield "  ".join(["", _places(alike, whole), first.kind, f"[{shim}]", *features])
            yield f"      {_sentence(first)}"


def _folds(report: Report) -> Iterator[tuple[str, Iterator[str]]]:
    """Yield the title and the lines of each part that asks for no action."""
    if report.covered:
        yield _covered_title(report), _cause_lines(report.covered, whole=True)
    if report.additions:
        yield _additions_title(report), _addition_lines(report)
    if report.branches:
        yield _branches_title(report), _branch_lines(report)


def as_text(report: Report, whole: bool = False) -> Iterator[str]:
    yield _title(report)
    yield from _cause_lines(report.uncovered, whole)
    yield ""
    for title, lines in _folds(report):
        yield from (title, *lines, "") if whole else (f"{title} (see --all)",)
    yield from (f"Could not read {file}: {why}" for file, why in report.unreadable)
    yield from report.notes
    yield _verdict(report)


def causes_as_markdown(findings: Sequence[Finding]) -> Iterator[str]:
    for cause, caused in by_cause(findings).items():
        is_fatal = any(each.fatal and not each.shim for each in caused)
        yield from ("", f"### `{cause}`{' (stops every launch)' if is_fatal else ''}", "")
        for commit, number in _origins(caused):
            parts = [f"[vLLM pull request {number}]({_PULL_REQUESTS}{number})"] if number else []
            parts += [f"`{commit[:10]}`"] if commit else []
            yield from (f"Changed in {', '.join(parts)}.", "")
        yield from ("| Where | Kind | What | Shim |", "|---|---|---|---|")
        for alike in _alike(caused):
            first, where = alike[0], prose(_places(alike, whole=True, quote="`"))
            shim = prose(first.shim) if first.shim else "**none**"
            yield f"| {where} | {first.kind} | {prose(_sentence(first))} | {shim} |"


def as_markdown(report: Report) -> Iterator[str]:
    yield from (f"## {prose(_title(report))}", "", _verdict(report))
    yield from causes_as_markdown(report.uncovered)
    remarks = [f"Could not read {file}: {why}" for file, why in report.unreadable] + list(report.notes)
    if remarks:
        yield from ("", *(f"- {prose(remark)}" for remark in remarks))
    if report.covered:
        yield from folded(_covered_title(report), list(causes_as_markdown(report.covered))[1:])
    if report.additions:
        yield from folded(_additions_title(report), wording.as_table(report.additions))
    if report.branches:
        rows = [["Where", "Function", "Ran", "Now runs"], *map(_branch_row, report.branches)]
        yield from folded(_branches_title(report), table(rows))


def _branch_row(branch: Branch) -> list[str]:
    return [prose(f"`{branch.file}:{branch.line}`"), f"`{branch.function}`", branch.was, branch.now]


def _data(text: object) -> str:
    return str(text).replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A")


def annotation(level: str, message: str, **properties: object) -> str:
    listed = ",".join(
        f"{k}={_data(v).replace(':', '%3A').replace(',', '%2C')}" for k, v in properties.items()
    )
    return f"::{level}{listed and ' '}{listed}::{_data(message)}"


def as_github(report: Report) -> Iterator[str]:
    """GitHub shows only ten errors of a step, so the first place of each cause comes before the others."""
    groups = by_cause(report.uncovered).values()
    for finding in [*(first for first, *_ in groups), *(each for _, *rest in groups for each in rest)]:
        title = f"{finding.kind}: {finding.symbol}"
        yield annotation("error", _sentence(finding), file=finding.file, line=finding.line, title=title)
    yield from (annotation("warning", f"Could not read {file}: {why}") for file, why in report.unreadable)
    yield from (annotation("notice", note) for note in report.notes)
    for title, lines in _folds(report):
        yield from (f"::group::{title}", *map(_data, lines), "::endgroup::")
    yield _verdict(report)
