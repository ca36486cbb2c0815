"""Starts a job as a fork of `inside.zygote`. The last zygotes are kept for the next jobs."""

from __future__ import annotations

import atexit
import json
import os
import select
import signal
import subprocess
from collections.abc import Mapping, Sequence
from pathlib import Path

from ascend_compat.verify.environment import Environment

_KEPT = 4  # rehearsals go back and forth between a pair, its reference and two releases of transformers
_kept: dict[object, subprocess.Popen[bytes]] = {}


class Fork:
    """As much of `subprocess.Popen` as `run_job` uses."""

    def __init__(
        self,
        env: Environment,
        command: Sequence[str],
        variables: Mapping[str, str],
        log: Path,
        imports: Sequence[str],
    ) -> None:
        self._zygote = _zygote(env, variables.get("ASCEND_COMPAT", "1"), log)
        self.returncode: int | None = None
        assert self._zygote.stdin
        job = {"command": command, "variables": dict(variables), "log": str(log), "imports": imports}
        self._zygote.stdin.write(json.dumps(job).encode() + b"\n")
        self.pid = self._answer(None)

    def wait(self, timeout: float | None = None) -> int:
        if self.returncode is None:
            self.returncode = self._answer(timeout)
        return self.returncode

    def communicate(self) -> None:
        self.wait()

    def _answer(self, timeout: float | None) -> int:
        assert self._zygote.stdout
        if not select.select([self._zygote.stdout], [], [], timeout)[0]:
            raise subprocess.TimeoutExpired("job", timeout or 0)
        if line := self._zygote.stdout.readline():
            return int(line)
        _stop()
        raise ChildProcessError


def _zygote(env: Environment, shims: str, log: Path) -> subprocess.Popen[bytes]:
    key = env.python, shims, tuple(env.variables.items())
    if key in _kept:
        _kept[key] = _kept.pop(key)
    else:
        _stop(_KEPT - 1)
        with log.open("ab") as output:
            _kept[key] = subprocess.Popen(
                [env.python, "-m", "ascend_compat.verify.inside.zygote"],
                bufsize=0,
                cwd=env.folder,
                env={**env.variables, "ASCEND_COMPAT": shims},
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=output,
                start_new_session=True,
            )
    return _kept[key]


@atexit.register
def _stop(spared: int = 0) -> None:
    while len(_kept) > spared:
        with _kept.pop(next(iter(_kept))) as zygote:
            os.killpg(zygote.pid, signal.SIGKILL)  # with the fork that has imported vLLM
