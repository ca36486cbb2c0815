"""`ascend-compat run -- COMMAND`"""

from __future__ import annotations

import argparse
import os
import signal

from ascend_compat.apply.arming import boot_children
from ascend_compat.errors import CompatError
from ascend_compat.redaction import redacted_command


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "words", nargs=argparse.REMAINDER, metavar="-- COMMAND", help="such as: vllm serve MODEL"
    )


def run(args: argparse.Namespace) -> int:
    words = args.words[1:] if args.words[:1] == ["--"] else args.words
    if not words or not words[0]:
        raise CompatError("no command to run. Try: ascend-compat run -- vllm serve MODEL")
    boot_children()  # the command may belong to another environment
    for ignored_by_python in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(ignored_by_python, signal.SIG_DFL)
    try:
        os.execvp(words[0], words)  # the command becomes this process, so signals and exit status are its own
    except OSError as error:
        program = redacted_command(words)[0]
        fix = "Put variables before `ascend-compat`." if "=" in program else "Check its name and PATH."
        raise CompatError(f"cannot run {program}: {error.strerror}. {fix}") from None
