"""`ascend-compat doctor`"""

from __future__ import annotations

import argparse
import textwrap
from collections.abc import Iterator
from dataclasses import asdict, fields

from ascend_compat.cli import print_json
from ascend_compat.doctor.commands import Choice
from ascend_compat.doctor.report import Report, examine_here
from ascend_compat.markdown import escaped, fenced
from ascend_compat.resolve.identify import Install

MEANINGS = {
    "native": "the pair that the plugin was released for",
    "bridged": "every feature that passes on the native pair gives the same output with these shims",
    "partial": "dense models work with these shims; some features do not, or are unproved",
    "unverified": "this pair has not been shown to work",
    "unsupported": "a known break stops every launch",
    "broken-install": "vLLM or the plugin is missing or shadowed",
}


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--format", choices=("text", "json", "markdown"), default="text", help="markdown suits a bug report"
    )


def run(args: argparse.Namespace) -> int:
    report = examine_here()
    if args.format == "json":
        print_json(_json(report))
    else:
        print("\n".join(_markdown(report) if args.format == "markdown" else _text(report)))
    return 1 if report.facts.problems else 0


def _json(report: Report) -> dict[str, object]:
    facts = asdict(report.facts)
    absent = dict.fromkeys(field.name for field in fields(Install))
    facts["plugin"] = facts["plugin"] or absent
    plugins_only = ("written_for", "pin", "fork_of")
    facts["vllm"] = {k: v for k, v in (facts["vllm"] or absent).items() if k not in plugins_only}
    nearest = [asdict(choice) for choice in report.nearest]
    return {**facts, "stack": asdict(report.stack), "nearest": nearest, "notes": report.notes}


def _rows(report: Report) -> Iterator[tuple[str, str]]:
    facts = report.facts
    for title, install in (("vLLM", facts.vllm), ("vllm-ascend", facts.plugin)):
        yield title, _identity(install) if install else "not found"
        if install:
            yield "  at", str(install.path)
    if facts.plugin and facts.plugin.written_for:
        pin = f", or commit {facts.plugin.pin}" if facts.plugin.pin else ""
        yield "  written for", f"vLLM {facts.plugin.written_for}{pin}"
    for title, version in zip(
        ("Python", "torch", "torch-npu", "CANN"), asdict(report.stack).values(), strict=True
    ):
        yield title, version or "not found"
    yield "Status", f"{facts.status}: {MEANINGS[facts.status]}"
    yield "Shims", ", ".join(facts.shims) or "none"
    if proved := [id for id, result in facts.features.items() if result == "same"]:
        yield "Proved", ", ".join(proved)
    for feature in facts.broken:
        yield "Still broken", feature


def _identity(install: Install) -> str:
    if not install.release:
        what = "not a known release"
    else:
        what = f"release {install.release}" + ("" if install.exact else ", edited")
    commit = f", commit {install.commit[:9]}" if install.commit else ""
    return f"{install.version} ({what}{commit}; known from {install.known_by})"


def _other_choices(report: Report) -> list[Choice]:
    fixes = [problem.fix for problem in report.facts.problems]
    return [choice for choice in report.nearest if "\n".join(choice.commands) not in fixes]


def _text(report: Report) -> Iterator[str]:
    for title, value in _rows(report):
        lines = textwrap.wrap(value, 95, break_on_hyphens=False) if title in ("Shims", "Proved") else [value]
        yield f"{title:15}" + f"\n{'':15}".join(lines)
    for problem in report.facts.problems:
        yield f"\nProblem ({problem.code}): {problem.message}\n{textwrap.indent(problem.fix, '    ')}"
    for choice in _other_choices(report):
        yield "\n    ".join([f"\nA pair that works: {choice}", *choice.commands])
    if report.notes:
        yield ""
    yield from (f"Note: {note}" for note in report.notes)


def _markdown(report: Report) -> Iterator[str]:
    yield "### ascend-compat doctor\n\n| | |\n|---|---|"
    yield from (f"| {title.strip()} | {escaped(value)} |" for title, value in _rows(report))
    for problem in report.facts.problems:
        yield f"\n**Problem ({problem.code}):** {escaped(problem.message)}\n\n{fenced(problem.fix)}"
    for choice in _other_choices(report):
        yield f"\n**A pair that works:** {escaped(str(choice))}\n\n" + fenced("\n".join(choice.commands))
    yield from (f"\nNote: {escaped(note)}" for note in report.notes)
