"""`ascend-compat explain [FILE]`"""

from __future__ import annotations

import argparse
import sys
import textwrap
from collections.abc import Iterator
from dataclasses import asdict

from ascend_compat.cli import print_json, show
from ascend_compat.errors import CompatError
from ascend_compat.explain.diagnosis import Diagnosis
from ascend_compat.explain.report import Explanation, explain
from ascend_compat.logs.cann import cann_cause


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", nargs="?", default="-", metavar="FILE", help="default: standard input")
    for name, title in (("plugin", "vllm-ascend"), ("vllm", "vLLM")):
        parser.add_argument(
            f"--{name}",
            metavar="SRC",
            help=f"the {title} that failed (default: the log's, or what is installed)",
        )
    parser.add_argument("--format", choices=("text", "json"), default="text")


def run(args: argparse.Namespace) -> int:
    if args.file == "-":
        if sys.stdin.isatty():
            print("Paste the log, then press Ctrl-D.", file=sys.stderr)
        answer = explain(sys.stdin.buffer, "standard input", args.plugin, args.vllm)
    else:
        try:
            file = open(args.file, "rb")  # noqa: SIM115
        except OSError as error:
            raise CompatError(
                f"cannot read {args.file}: {error.strerror}. Give a log file, or pipe it in."
            ) from None
        with file:
            answer = explain(file, args.file, args.plugin, args.vllm)
    if args.format == "json":
        print_json(_json(answer))
    else:
        show("\n".join(_text(answer)))
    return 1 if answer.error else 0


def _json(answer: Explanation) -> dict[str, object]:
    diagnosis = answer.diagnosis or Diagnosis("none", [])
    machine = answer.machine
    return {
        "error": str(answer.error) if answer.error else None,
        "line": answer.error.line if answer.error else None,
        "cann_cause": cann_cause(answer.error) if answer.error else None,
        **asdict(diagnosis),
        "cause": " ".join(diagnosis.cause),
        "fixes": [{"message": message, "fix": fix} for message, fix in diagnosis.fixes],
        "plugin": machine.plugin and machine.plugin.version,
        "vllm": machine.vllm and machine.vllm.version,
        "other_errors": [str(error) for error in answer.others],
        "notes": answer.notes,
    }


def _text(answer: Explanation) -> Iterator[str]:
    machine = answer.machine
    if not (answer.error and answer.diagnosis):
        yield "No error found. If something failed, give the whole log, with its traceback."
    else:
        yield f"Root error, line {answer.error.line}:\n    {answer.error}"
        if said := cann_cause(answer.error):
            yield f"CANN gives this cause:\n    {said}"
        yield ""
        if machine.known_from:
            versions = (each.version if each else "(unknown)" for each in (machine.plugin, machine.vllm))
            yield "For vllm-ascend {} on vLLM {}, from {}:".format(*versions, machine.known_from)
        yield from answer.diagnosis.cause
        for place, (message, fix) in enumerate(answer.diagnosis.fixes):
            yield f"\n{f'Or {message[0].lower()}{message[1:]}' if place else message}:"
            yield textwrap.indent(fix, "    ")
    if answer.others:
        yield "\nOther errors in the log:"
    yield from (f"    line {error.line}: {str(error)[:200]}" for error in answer.others)
    yield from (f"\nNote: {note}" for note in answer.notes)
