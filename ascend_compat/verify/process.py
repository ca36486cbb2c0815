"""Runs a module of `inside` in an environment, with a time limit, and leaves no process behind."""

from __future__ import annotations

import contextlib
import json
import os
import signal
import subprocess
import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from ascend_compat.verify.environment import Environment
from ascend_compat.verify.logs import root_error


class Failure(Exception):
    """A scenario did not pass. The message is its root error."""


def run_job(
    env: Environment,
    module: str,
    job: Mapping[str, object],
    *,
    log: Path,
    timeout: float,
    variables: Mapping[str, str],
) -> Any:
    """What `module` returns for `job`. Its output is added to `log`."""
    with tempfile.TemporaryDirectory(prefix="ascend-compat-") as scratch, log.open("ab") as output:
        request, answer = Path(scratch, "job.json"), Path(scratch, "result.json")
        request.write_text(json.dumps(job), encoding="utf-8")
        output.write(f"== {module}: {env.label}\n".encode())
        output.flush()
        start = output.tell()
        process = subprocess.Popen(
            [env.python, "-m", module, request, answer],
            cwd=env.folder,
            env={**env.variables, "TMPDIR": scratch, **variables},
            stdin=subprocess.PIPE,  # a job ends when this closes, so it cannot outlive even a killed parent
            stdout=output,
            stderr=output,
            start_new_session=True,
        )
        try:
            status = process.wait(timeout)
            ending = f"the process ended with status {status}"
        except subprocess.TimeoutExpired:
            ending = f"timed out after {timeout:g} s"
        finally:
            end_group(process)
        if answer.exists():
            return json.loads(answer.read_text(encoding="utf-8"))
    error = root_error(log.read_bytes()[start:].decode(errors="replace"))
    if error and ending.startswith("timed out"):
        error = f"{ending}: {error}"
    raise Failure(error or ending)


def end_group(process: subprocess.Popen[Any]) -> None:
    """Kill a process that leads its own session, and everything it started."""
    with contextlib.suppress(ProcessLookupError):
        os.killpg(process.pid, signal.SIGKILL)
    if process.stdin:
        process.stdin.close()
    process.wait()
