"""A report as terminal text, JSON, Markdown for a pull request, or GitHub annotations."""

from __future__ import annotations

from collections.abc import Iterator

from ascend_compat.check.finding import Finding, Report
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


def as_text(report: Report) -> Iterator[str]:
    yield _title(report)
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
    yield from [""] * bool(remarks) + [f"- {prose(remark)}" for remark in remarks]


def _annotation(level: str, message: str, **properties: object) -> str:
    def data(text: object) -> str:
        return str(text).replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A")

    listed = ",".join(f"{k}={data(v).replace(':', '%3A').replace(',', '%2C')}" for k, v in properties.items())
    return f"::{level}{listed and ' '}{listed}::{data(message)}"


def as_github(report: Report) -> Iterator[str]:
    for finding in report.findings:
        message = _sentence(finding) + (f" Covered by {finding.shim}." if finding.shim else "")
        title = f"{finding.kind}: {finding.symbol}"
        yield _annotation(
            "notice" if finding.shim else "error", message, file=finding.file, line=finding.line, title=title
        )
    yield from (_annotation("warning", f"Could not read {file}: {why}") for file, why in report.unreadable)
    yield from (_annotation("notice", note) for note in report.notes)
    yield _verdict(report)
