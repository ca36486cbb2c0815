"""Runs a module of `inside` in an environment, with a time limit, and leaves no process behind."""

from __future__ import annotations

import contextlib
import json
import os
import re
import signal
import subprocess
import tempfile
import time
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import IO, Any

from ascend_compat.errors import CompatError
from ascend_compat.logs.errors import Error, fatal_error
from ascend_compat.verify.environment import Environment
from ascend_compat.verify.forking import Fork

# What a server or an engine says when a process under it has gone without a word.
_VANISHED = re.compile(r"EngineDeadError|died unexpectedly|(Engine core|WorkerProc) initialization failed")
_KILLED = "That says nothing about the pair. See whether memory ran out, and run it again."


class Failure(Exception):
    """A scenario did not pass. The message is its root error."""

    def __init__(self, message: str, error: Error | None = None) -> None:
        super().__init__(message)
        self.error = error
        """The exception in the launch's log, if there was one."""

    @property
    def classes(self) -> set[str]:
        """The names of the exception's class, and of any that it quotes, as torch.compile's errors do."""
        return set(re.findall(r"\w+Error\b", str(self.error or "")))


def run_job(
    env: Environment,
    module: str,
    job: Mapping[str, object],
    *,
    log: Path,
    timeout: float,
    variables: Mapping[str, str],
    fork: bool = False,
    imports: Sequence[str] = (),
) -> Any:
    """Return what `module` returns for `job`. Its output is added to `log`.

    A `fork` has torch imported. If there are `imports` of vLLM's, it has those too, and vLLM's plugins.
    """
    with tempfile.TemporaryDirectory(prefix="ascend-compat-") as scratch, log.open("ab") as output:
        request, answer = Path(scratch, "job.json"), Path(scratch, "result.json")
        request.write_text(json.dumps(job), encoding="utf-8")
        start = output.tell()
        output.write(f"== {module}: {env.label}\n".encode())
        output.flush()
        command, variables = [module, str(request), str(answer)], {"TMPDIR": scratch, **variables}
        try:
            process = (
                Fork(env, command, variables, log, imports)
                if fork
                else _spawn(env, command, variables, output)
            )
        except ChildProcessError:
            raise last_failure(log, start) from None
        status: int | None
        try:
            status = process.wait(timeout)
            ending = f"the process ended with status {status}"
        except subprocess.TimeoutExpired:
            status, ending = None, f"timed out after {timeout:g} s"
        finally:
            end_group(process.pid)
            process.communicate()
        if answer.exists():
            return json.loads(answer.read_text(encoding="utf-8"))
    if status and -status in (signal.SIGKILL, signal.SIGTERM, signal.SIGHUP):
        raise CompatError(f"the engine was killed by {signal.Signals(-status).name}. {_KILLED}")
    failure = last_failure(log, start)
    if not failure.error:
        raise Failure(ending)
    raise failure if status == 1 else Failure(f"{ending}: {failure}", failure.error)


def _spawn(
    env: Environment, command: list[str], variables: Mapping[str, str], output: IO[bytes]
) -> subprocess.Popen[bytes]:
    return subprocess.Popen(
        [env.python, "-m", *command],
        cwd=env.folder,
        env={**env.variables, **variables},
        stdin=subprocess.PIPE,  # a job ends when this closes, so it cannot outlive even a killed parent
        stdout=output,
        stderr=output,
        start_new_session=True,
    )


def last_failure(log: Path, start: int) -> Failure:
    """The root error in what the log holds from `start` on. Raises CompatError if a process was killed."""
    with log.open("rb") as written:
        written.seek(start)
        found = fatal_error(written, str(log))
    error = str(found or "")
    if found and not found.message:
        error += f" at `{found.code}` in {found.files[-1]}"
    if _VANISHED.search(error):  # any error of its own would have been found in this one's place
        raise CompatError(f"a process of the engine ended without an error of its own. {_KILLED}")
    return Failure(error, found)


def end_group(group: int) -> None:
    """Kill a process group that we started.

    multiprocessing's resource tracker goes last: it frees vLLM's shared memory once the others are gone.
    """
    deadline = time.monotonic() + 10
    while (members := _members(group)) and time.monotonic() < deadline:
        for pid, command in members.items():
            if command and b"multiprocessing.resource_tracker" not in command:  # it is empty during exec
                with contextlib.suppress(ProcessLookupError):
                    os.kill(pid, signal.SIGKILL)
        time.sleep(0.05)
    with contextlib.suppress(ProcessLookupError):
        os.killpg(group, signal.SIGKILL)


def _members(group: int) -> dict[int, bytes]:
    """The command line of each process in `group` that is not a zombie."""
    members = {}
    for pid in map(int, filter(str.isdigit, os.listdir("/proc"))):
        with contextlib.suppress(OSError):  # it has just ended
            if os.getpgid(pid) == group and b") Z " not in Path(f"/proc/{pid}/stat").read_bytes():
                members[pid] = Path(f"/proc/{pid}/cmdline").read_bytes()
    return members
