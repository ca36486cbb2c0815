"""`ascend-compat doctor`"""

from __future__ import annotations

import argparse
import os
import shlex
import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import asdict, fields

from ascend_compat.cli import print_json, show
from ascend_compat.command.words import Words, exported, split
from ascend_compat.doctor.answer import REHEARSE
from ascend_compat.doctor.chips import chosen
from ascend_compat.doctor.pairing import needs_shims
from ascend_compat.doctor.question import ask
from ascend_compat.doctor.recipes import install_pair
from ascend_compat.doctor.report import Report, examine
from ascend_compat.doctor.stack import find_stack
from ascend_compat.doctor.survey import after_moving, folders_here, survey
from ascend_compat.errors import CompatError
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
#: What the first line says of each problem that comes of the question.
_REASONS = {
    "command-rejected": "vLLM would reject this command",
    "command-misfit": "a flag does not suit this model",
    "flag-missing": "this vLLM does not have a flag or a parser that the command names",
    "model-missing": "this pair does not have the model",
    "model-broken": "the model does not work on this pair",
    "quantisation-missing": "the plugin cannot serve this checkpoint's quantisation on this chip",
    "feature-broken": "the command uses something that does not work on this pair",
    "known-problem": "the plugin's release notes say that this fails",
    "chip-missing": "the plugin has no build for this chip",
    "unsupported-pair": "no launch works on this pair",
}
_REFUSED = {"features": "Still broken", "models": "Broken models", "settings": "Refused flags"}
_LISTS = ("Shims", "Proved", *_REFUSED.values())


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--format",
        choices=("text", "json", "markdown", "dockerfile"),
        default="text",
        help="markdown suits a bug report; dockerfile builds the advised pair on the official image",
    )
    parser.add_argument("--vllm", metavar="RELEASE", help="answer for this vLLM, and say how to move to it")
    parser.add_argument("--model", help="can it run this? A folder, a hub's name or an architecture")
    parser.add_argument(
        "--chip", help="on this chip: A2, A3, 310P, A5, A6 or a SOC_VERSION (default: this machine's)"
    )
    parser.add_argument(
        "words", nargs="*", metavar="-- vllm serve MODEL FLAGS", help="can it run this command?"
    )


def run(args: argparse.Namespace) -> int:
    words = split(args.words) if args.words else Words({}, ())
    chip = None if args.chip is None else chosen(args.chip)
    with exported(words.variables):
        found = survey(folders_here(words.variables.get("PYTHONPATH", "").split(os.pathsep)), chip)
        if args.vllm is not None:
            found = after_moving(found, args.vllm)
        asked = args.words or any(each is not None for each in (args.model, args.chip, args.vllm))
        report = examine(found, ask(args.model, words.arguments, chip, found.installed) if asked else None)
    answer, launch = _answer(report), _launch(report, redacted_command(args.words))
    if args.format == "dockerfile":
        show(_dockerfile(report, answer))
    elif args.format == "json":
        whole = f"{answer} Turn shims on: {launch}" if launch else answer
        print_json({**_json(report), "answer": whole if asked else None})
    else:
        write = _markdown if args.format == "markdown" else _text
        show("\n".join(write(report, answer, launch)))
    return 1 if report.facts.problems else 0


def _answer(report: Report) -> str:
    """Return one line. The reasons and the fixes follow it."""
    pair, codes = report.pair, [problem.code for problem in report.facts.problems]
    if not report.asked:
        return f"Found {len(codes)} problem{'s' * (len(codes) > 1)}." if codes else "Found no problem."
    if codes == ["not-installed"]:
        return f"Yes, once you have installed {report.nearest[0]}. Nothing known stands in the way there."
    if codes == ["unproved"]:
        return "Not yet: the launch is refused until what it uses has been proved on this pair."
    if codes or not pair:
        reason = next((_REASONS[code] for code in codes if code in _REASONS), "this install has a problem")
        return f"No: {reason}." + (f" {report.move} can run it." if report.move else "")
    if report.nearest and pair.status == "unverified":
        return f"Not known, since this pair has not been shown to work. To try it: {REHEARSE}"
    if not report.installed.vllm:
        return f"Not known, since this vLLM is no release. To try it: {REHEARSE}"
    return "Not all of it is proved: see the notes." if report.unsure else "Nothing known stands in the way."


def _launch(report: Report, words: Sequence[str]) -> str | None:
    """Return the command that serves with shims on, if nothing is in its way and the pair needs them."""
    if not (report.asked and report.pair and needs_shims(report.pair)) or report.facts.problems:
        return None
    if words[:1] == ["ascend-compat"]:
        return shlex.join(words)
    command = shlex.join(["env", *words] if words and "=" in words[0] else words)
    return f"ascend-compat run -- {command or 'vllm serve MODEL'}"


def _dockerfile(report: Report, answer: str) -> str:
    plugin, vllm = report.installed.plugin, report.installed.vllm
    choice = report.move or next(iter(report.nearest), None)
    if not choice and plugin and vllm and not report.facts.problems:
        choice = install_pair(plugin.version, vllm, report.installed.host)
    if not choice:
        raise CompatError(f"there is no pair to build. {answer} Run doctor without --format to see why.")
    if not choice.dockerfile:
        raise CompatError(f"vllm-ascend {choice.plugin} has no official image for this chip.")
    return f"# {choice}\n{choice.dockerfile}"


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
        "move": report.move and asdict(report.move),
        "changes": report.changes,
        "notes": report.notes,
    }


def _rows(report: Report) -> Iterator[tuple[str, str]]:
    facts = report.facts
    for title, install in (("vLLM", facts.vllm), ("vllm-ascend", facts.plugin)):
        yield title, _identity(install) if install else "not found"
        if install and install.known_by != "matrix":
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


def _steps(report: Report, launch: str | None) -> Iterator[tuple[str, str]]:
    """Yield what to type, beside the fixes of the problems."""
    fixes = [problem.fix for problem in report.facts.problems]
    for choice in report.nearest:
        if choice.script not in fixes:
            yield f"{'To move to' if choice == report.move else 'A pair that works:'} {choice}", choice.script
    if launch:
        yield "To serve with shims on:", launch


def _text(report: Report, answer: str, launch: str | None) -> Iterator[str]:
    yield f"Answer: {answer}"
    for problem in report.facts.problems:
        yield f"\nProblem ({problem.code}): {problem.message}\n{textwrap.indent(problem.fix, '    ')}"
    for title, lines in (("Change", report.changes), ("Note", report.notes)):
        if lines:
            yield "\n" + "\n".join(f"{title}: {line}" for line in lines)
    for title, script in _steps(report, launch):
        yield f"\n{title}\n{textwrap.indent(script, '    ')}"
    yield ""
    for title, value in _rows(report):
        lines = textwrap.wrap(value, 95, break_on_hyphens=False) if title in _LISTS else [value]
        yield f"{title:15}" + f"\n{'':15}".join(lines)


def _markdown(report: Report, answer: str, launch: str | None) -> Iterator[str]:
    yield f"### ascend-compat doctor\n\nAnswer: {escaped(answer)}"
    for problem in report.facts.problems:
        yield f"\n**Problem ({problem.code}):** {escaped(problem.message)}\n\n{fenced(problem.fix)}"
    yield from (f"\nChange: {escaped(change)}" for change in report.changes)
    yield from (f"\nNote: {escaped(note)}" for note in report.notes)
    yield from (f"\n**{escaped(title)}**\n\n{fenced(script)}" for title, script in _steps(report, launch))
    yield "\n| | |\n|---|---|"
    yield from (f"| {title.strip()} | {escaped(value)} |" for title, value in _rows(report))
