"""The inner half of `process.run_job`."""

from __future__ import annotations

import faulthandler
import json
import os
import signal
import sys
import threading
import traceback
from collections.abc import Callable
from pathlib import Path
from typing import NoReturn


def die_with_parent() -> None:
    """Kill this process group when standard input closes."""
    lifeline = os.dup(0)

    def watch() -> None:
        os.read(lifeline, 1)
        os.killpg(0, signal.SIGKILL)

    threading.Thread(target=watch, daemon=True).start()


def main(work: Callable[..., object]) -> NoReturn:
    """Call `work` with the job in the first file of the command line, and write its result to the second."""
    request, answer = map(Path, sys.argv[1:])
    die_with_parent()
    faulthandler.enable()
    try:
        result = work(**json.loads(request.read_text(encoding="utf-8")))
        answer.write_text(json.dumps(result), encoding="utf-8")
    except BaseException:
        traceback.print_exc()
    sys.stdout.flush()
    sys.stderr.flush()
    os._exit(0 if answer.exists() else 1)  # vLLM's shutdown takes seconds, and after an error can hang
