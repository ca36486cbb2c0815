"""The `ascend-compat` command: argument parsing and printing only.

Each command is a module here with `configure(parser)` and `run(args) -> exit status`.
"""

from __future__ import annotations

import argparse
import importlib
import io
import json
import os
import sys
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, NoReturn

from ascend_compat.errors import CompatError
from ascend_compat.redaction import redacted, redacted_command
from ascend_compat.text import visible

COMMANDS = {
    "run": "run a command with shims on",
    "doctor": "what is installed, whether it will work, how to fix it",
    "explain": "the cause of a traceback or log",
    "verify": "run a real pair of releases and compare its output",
    "check": "the breaks that moving from one vLLM to another brings",
    "new": "draft shims from the findings of check",
    "matrix": "show, export or run the matrix of versions",
}


def show(text: str, end: str = "\n") -> None:
    """Print a result. It may quote the user's files and commands, so nothing in it may leak or act."""
    _write(visible(redacted(text)) + end)


def say(text: str) -> None:
    """Like `show`, for progress and errors."""
    print(visible(redacted(text)), file=sys.stderr, flush=True)


def append_summary(file: Path, lines: Iterable[str]) -> None:
    """Add Markdown to a file, such as the summary of a job on GitHub."""
    with file.open("a", encoding="utf-8") as summary:
        print(visible(redacted("\n".join(lines))), file=summary)


def print_json(report: Mapping[str, object]) -> None:
    _write(json.dumps(_without_secrets({"schema": 1, **report}), indent=2, default=str) + "\n")


def _without_secrets(value: object) -> object:
    if isinstance(value, Mapping):
        return {key: _without_secrets(each) for key, each in value.items()}
    if isinstance(value, (list, tuple)):
        return list(map(_without_secrets, value))
    return redacted(value) if isinstance(value, str) else value


def _write(text: str) -> None:
    try:
        print(text, end="", flush=True)
    except OSError as error:
        # Python would try to write the rest at exit, and fail again.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if isinstance(error, BrokenPipeError):
            raise
        raise CompatError(f"cannot write the output: {error.strerror}. Send it somewhere else.") from None


def _refuse(cause: object) -> int:
    say(f"ascend-compat: error: {cause}")
    return 2


class _Parser(argparse.ArgumentParser):
    def parse_args(self, args: Any = None, namespace: Any = None) -> Any:
        """As argparse's, which would print the secrets of a command that lacks its `--`."""
        parsed, unknown = self.parse_known_args(args, namespace)
        if unknown:
            hidden = dict(zip(args, redacted_command(args), strict=True))
            self.error(f"unrecognized arguments: {' '.join(hidden.get(word, word) for word in unknown)}")
        return parsed

    def error(self, message: str) -> NoReturn:
        super().error(visible(redacted(message)))


def main(argv: Sequence[str] | None = None) -> int:
    argv = sys.argv[1:] if argv is None else argv
    parser = _Parser(prog="ascend-compat")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    for name, summary in COMMANDS.items():
        subparser = commands.add_parser(name, help=summary, description=summary)
        if name in argv[:1]:  # the other commands' imports would slow this one down
            command = importlib.import_module(f"{__name__}.{name}")
            command.configure(subparser)
    args = parser.parse_args(argv)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # the terminal's encoding may lack a character
    try:
        return int(command.run(args))
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 2
    except CompatError as error:
        return _refuse(error)
    except OSError as error:
        from ascend_compat.sources.cache import explain_file_error

        return _refuse(explain_file_error(error))
    except KeyboardInterrupt:
        return 130
