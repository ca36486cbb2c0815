"""The `ascend-compat` command: argument parsing and printing only.

Each command is a module here with `configure(parser)` and `run(args) -> exit status`.
"""

from __future__ import annotations

import argparse
import importlib
import json
import os
import sys
from collections.abc import Mapping, Sequence

from ascend_compat.errors import CompatError

COMMANDS = {
    "run": "run a command with shims on",
    "doctor": "what is installed, whether it will work, how to fix it",
    "explain": "the cause of a traceback or log",
    "verify": "run a real pair of releases and compare its output",
    "check": "the breaks that moving from one vLLM to another brings",
    "new": "draft shims from the findings of check",
    "matrix": "show, export or run the matrix of versions",
}


def print_json(report: Mapping[str, object]) -> None:
    print(json.dumps({"schema": 1, **report}, indent=2, default=str))


def _refuse(cause: object) -> int:
    print(f"ascend-compat: error: {cause}", file=sys.stderr)
    return 2


def main(argv: Sequence[str] | None = None) -> int:
    argv = sys.argv[1:] if argv is None else argv
    parser = argparse.ArgumentParser(prog="ascend-compat")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    for name, summary in COMMANDS.items():
        subparser = commands.add_parser(name, help=summary, description=summary)
        if name in argv[:1]:  # the other commands' imports would slow this one down
            command = importlib.import_module(f"{__name__}.{name}")
            command.configure(subparser)
    args = parser.parse_args(argv)
    try:
        return int(command.run(args))
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 2
    except CompatError as error:
        return _refuse(error)
    except OSError as error:
        from ascend_compat.sources.cache import explain_full_disk

        return _refuse(explain_full_disk(error) or error)
    except KeyboardInterrupt:
        return 130
