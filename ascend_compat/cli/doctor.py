"""`ascend-compat doctor`"""

from __future__ import annotations

import argparse
import shlex
import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import asdict, fields

from ascend_compat.cli import print_json, show
from ascend_compat.doctor.answer import REHEARSE
from ascend_compat.doctor.chips import chosen
from ascend_compat.doctor.commands import Choice
from ascend_compat.doctor.pairing import needs_shims
from ascend_compat.doctor.question import ask
from ascend_compat.doctor.report import Report, examine_here
from ascend_compat.doctor.stack import find_stack
from ascend_compat.markdown import escaped, fenced
from ascend_compat.redaction import redacted_command
from ascend_compat.resolve.identify import Install
from ascend_compat.support.messages import by_kind

MEANINGS = {
    "native": "the pair that the plugin was released for",
    "bridged": "every feature that passes on the native pair gives the same output with these shims",
    "partial": "dense models work with these shims; some features do not, or are unproved",
    "unverified": "this pair has not been shown to work",
    "unsupported": "a known break stops every launch",
    "broken-install": "vLLM or the plugin is missing or shadowed",
}
_REFUSED = {"features": "Still broken", "models": "Broken models", "settings": "Refused flags"}
_LISTS = ("Shims", "Proved", *_REFUSED.values())


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--format", choices=("text", "json", "markdown"), default="text", help="markdown suits a bug report"
    )
    parser.add_argument("--model", help="can it run this? A folder, a hub's name or an architecture")
    parser.add_argument(
        "--chip", help="on this chip: A2, A3, 310P, A5 or a SOC_VERSION (default: this machine's)"
    )
    parser.add_argument(
        "words", nargs="*", metavar="-- vllm serve MODEL FLAGS", help="can it run this command?"
    )


def run(args: argparse.Namespace) -> int:
    asked = args.model is not None or args.chip is not None or args.words
    question = (
        ask(args.model, args.words, None if args.chip is None else chosen(args.chip)) if asked else None
    )
    report = examine_here(question)
    answer = _answer(report, redacted_command(args.words)) if question else None
    if args.format == "json":
        print_json({**_json(report), "answer": answer})
    else:
        lines = _markdown(report) if args.format == "markdown" else _text(report)
        said = escaped(answer or "") if args.format == "markdown" else answer
        show("\n".join([*lines, *[f"\nAnswer: {said}"] * bool(answer)]))
    return 1 if report.facts.problems else 0


def _answer(report: Report, words: Sequence[str]) -> str:
    pair = report.pair
    if report.facts.problems or not pair:
        return "No, not until the problems above are fixed."
    if report.nearest and pair.status == "unverified":
        return f"Not known, since this pair has not been shown to work. To try it: {REHEARSE}"
    if not report.installed.vllm:
        return f"Not known, since this vLLM is no release. To try it: {REHEARSE}"
    launch = shlex.join(["env", *words] if words and "=" in words[0] else words) or "vllm serve MODEL"
    verdict = (
        "Not all of it is proved: see the notes." if report.unsure else "Nothing known stands in the way."
    )
    return verdict + f" Turn shims on: ascend-compat run -- {launch}" * needs_shims(pair)


def _json(report: Report) -> dict[str, object]:
    facts = asdict(report.facts)
    absent = dict.fromkeys(field.name for field in fields(Install))
    facts["plugin"] = facts["plugin"] or absent
    plugins_only = ("written_for", "pin", "fork_of")
    facts["vllm"] = {k: v for k, v in (facts["vllm"] or absent).items() if k not in plugins_only}
    nearest = [asdict(choice) for choice in report.nearest]
    return {
        **facts,
        "stack": asdict(find_stack(report.installed)),
        "chip": report.installed.host.chip,
        "nearest": nearest,
        "notes": report.notes,
    }


def _rows(report: Report) -> Iterator[tuple[str, str]]:
    facts = report.facts
    for title, install in (("vLLM", facts.vllm), ("vllm-ascend", facts.plugin)):
        yield title, _identity(install) if install else "not found"
        if install:
            yield "  at", str(install.path)
    if (
        facts.plugin
        and (own := report.installed.plugin)
        and not (facts.plugin.release or facts.plugin.fork_of)
    ):
        yield "  written for", f"vLLM {own.vllm}"
    elif facts.plugin and facts.plugin.written_for:
        pin = f", or commit {facts.plugin.pin}" if facts.plugin.pin else ""
        yield "  written for", f"vLLM {facts.plugin.written_for}{pin}"
    for title, version in zip(
        ("Python", "torch", "torch-npu", "CANN"), asdict(find_stack(report.installed)).values(), strict=True
    ):
        yield title, version or "not found"
    if report.installed.host.chip:
        yield "Chip", report.installed.host.chip
    yield "Status", f"{facts.status}: {MEANINGS[facts.status]}"
    yield "Shims", ", ".join(facts.shims) or "none"
    if proved := [id for id, result in facts.features.items() if result == "same"]:
        yield "Proved", ", ".join(proved)
    if report.pair and not report.asked:  # an answer names only what concerns the question
        for kind, names in by_kind(report.pair.limitations).items():
            yield _REFUSED[kind], ", ".join(names)


def _identity(install: Install) -> str:
    if not install.release:
        what = "not a known release"
    else:
        what = f"release {install.release}" + ("" if install.exact else ", edited")
    commit = f", commit {install.commit[:9]}" if install.commit else ""
    return f"{install.version} ({what}{commit}; known from {install.known_by})"


def _other_choices(report: Report) -> list[Choice]:
    fixes = [problem.fix for problem in report.facts.problems]
    return [choice for choice in report.nearest if choice.script not in fixes]


def _text(report: Report) -> Iterator[str]:
    for title, value in _rows(report):
        lines = textwrap.wrap(value, 95, break_on_hyphens=False) if title in _LISTS else [value]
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
        yield f"\n**A pair that works:** {escaped(str(choice))}\n\n" + fenced(choice.script)
    yield from (f"\nNote: {escaped(note)}" for note in report.notes)
