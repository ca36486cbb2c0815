"""A report as terminal text, JSON, Markdown for a pull request, or GitHub annotations."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import groupby

from ascend_compat.check.addition import Addition, Verdict
from ascend_compat.check.additions import wording
from ascend_compat.check.finding import Branch, Finding, Report
from ascend_compat.markdown import table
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
_PULL_REQUESTS = "https://github.com/vllm-project/vllm/pull/"


def as_json(report: Report) -> dict[str, object]:
    return {
        "plugin": report.plugin,
        "old": report.old,
        "new": report.new,
        "complete": report.complete,
        "unreadable": [{"file": file, "error": why} for file, why in report.unreadable],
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
    if not report.findings:
        text = "No breaks found."
    else:
        fatal = sum(finding.fatal for finding in report.uncovered)
        text = f"{_count(len(report.findings), 'break')} from {_count(len(report.by_cause()), 'cause')}; "
        text += f"{len(report.uncovered)} without a shim" + (
            f", of which {fatal} stop every launch." if fatal else "."
        )
    missed = f" The result is incomplete: {_count(len(report.unreadable), 'file')} could not be read."
    return text if report.complete else text + missed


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


def as_text(report: Report) -> Iterator[str]:
    yield _title(report)
    # These come first, so that the findings are what a terminal still shows at the end.
    if report.branches:
        yield from ("", _branches_title(report), *_branch_lines(report))
    if report.additions:
        yield from ("", _additions_title(report), *_addition_lines(report))
    for cause, findings in report.by_cause().items():
        marks = ["stops every launch"] * any(finding.fatal for finding in findings)
        marks += [
            f"{(commit or '')[:10]} {f'#{pr}' if pr else ''}".strip() for commit, pr in _origins(findings)
        ]
        yield ""
        yield cause + (f"  ({'; '.join(marks)})" if marks else "")
        for finding in findings:
            shim = f"covered by {finding.shim}" if finding.shim else "NO SHIM"
            yield "  ".join(
                ["", f"{finding.file}:{finding.line}", finding.kind, f"[{shim}]", *finding.features]
            )
            yield f"      {_sentence(finding)}"
    yield ""
    yield from (f"Could not read {file}: {why}" for file, why in report.unreadable)
    yield from report.notes
    yield _verdict(report)


def as_markdown(report: Report) -> Iterator[str]:
    yield from (f"## {prose(_title(report))}", "", _verdict(report))
    for cause, findings in report.by_cause().items():
        yield from ("", f"### `{cause}`" + " (stops every launch)" * any(f.fatal for f in findings), "")
        for commit, pr in _origins(findings):
            parts = [
                f"[vLLM pull request {pr}]({_PULL_REQUESTS}{pr})" if pr else "",
                f"`{commit[:10]}`" if commit else "",
            ]
            yield from (f"Changed in {', '.join(filter(None, parts))}.", "")
        yield from ("| Where | Kind | What | Shim |", "|---|---|---|---|")
        for finding in findings:
            where, shim = prose(f"`{finding.file}:{finding.line}`"), prose(finding.shim or "") or "**none**"
            yield f"| {where} | {finding.kind} | {prose(_sentence(finding))} | {shim} |"
    remarks = [f"Could not read {file}: {why}" for file, why in report.unreadable] + list(report.notes)
    if remarks:
        yield from ("", *(f"- {prose(remark)}" for remark in remarks))
    if report.additions:
        yield from _folded(_additions_title(report), wording.as_table(report.additions))
    if report.branches:
        rows = [["Where", "Function", "Ran", "Now runs"], *map(_branch_row, report.branches)]
        yield from _folded(_branches_title(report), table(rows))


def _branch_row(branch: Branch) -> list[str]:
    return [prose(f"`{branch.file}:{branch.line}`"), f"`{branch.function}`", branch.was, branch.now]


def _folded(title: str, lines: list[str]) -> list[str]:
    return ["", f"<details><summary>{title}</summary>", "", *lines, "", "</details>"]


def _data(text: object) -> str:
    return str(text).replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A")


def _annotation(level: str, message: str, **properties: object) -> str:
    listed = ",".join(
        f"{k}={_data(v).replace(':', '%3A').replace(',', '%2C')}" for k, v in properties.items()
    )
    return f"::{level}{listed and ' '}{listed}::{_data(message)}"


def as_github(report: Report) -> Iterator[str]:
    if report.branches:
        yield from (f"::group::{_branches_title(report)}", *map(_data, _branch_lines(report)), "::endgroup::")
    if report.additions:
        yield from (
            f"::group::{_additions_title(report)}",
            *map(_data, _addition_lines(report)),
            "::endgroup::",
        )
    for finding in report.findings:
        message = _sentence(finding) + (f" Covered by {finding.shim}." if finding.shim else "")
        title = f"{finding.kind}: {finding.symbol}"
        yield _annotation(
            "notice" if finding.shim else "error", message, file=finding.file, line=finding.line, title=title
        )
    yield from (_annotation("warning", f"Could not read {file}: {why}") for file, why in report.unreadable)
    yield from (_annotation("notice", note) for note in report.notes)
    yield _verdict(report)
