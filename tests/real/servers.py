"""Keeps a process for each recent pair that has imported torch but not vLLM, and forks it for each body."""

import dataclasses
import inspect
import json
import pickle
import select
import subprocess
import tempfile
from pathlib import Path

from ascend_compat.verify.environment import environment
from ascend_compat.verify.models import tiny_models
from ascend_compat.verify.process import end_group

TIMEOUT = 600
KEPT = 3  # each holds about half a gigabyte
_servers = {}


@dataclasses.dataclass
class Outcome:
    error: str | None
    """The exception and those chained to it, without their frames."""
    log: str
    in_the_body: bool = False
    """Whether the body's own line failed to bind, and none of vLLM's or the plugin's."""

    def __str__(self):
        return "\n".join([*self.log.splitlines()[-80:], "", self.error or "passed"])


class Server:
    def __init__(self, plugin, vllm, extra):
        env = environment(plugin, vllm, extra=extra)
        variables = {
            name: value for name, value in env.variables.items() if not name.startswith("ASCEND_COMPAT")
        }
        variables["TINY_MODELS"] = str(tiny_models(env, env.folder / "models.log", TIMEOUT))
        variables["ASCEND_COMPAT_ALLOW"] = "all"  # a proof must reach the code
        variables["VLLM_ENABLE_V1_MULTIPROCESSING"] = "0"
        variables["VLLM_SERVER_DEV_MODE"] = "1"  # as in a launch of `verify`, whose servers some tests start
        self.process = subprocess.Popen(
            [env.python, Path(__file__).with_name("fork_server.py")],
            cwd=env.folder,
            env=variables,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            start_new_session=True,
        )

    def run(self, body, arguments, variables):
        with tempfile.TemporaryDirectory() as scratch:
            request = {
                "folder": scratch,
                "variables": variables,
                "file": inspect.getfile(body),
                "module": body.__module__,
                "name": body.__name__,
                "arguments": pickle.dumps(arguments),
            }
            pickle.dump(request, self.process.stdin)
            self.process.stdin.flush()
            answered, _, _ = select.select([self.process.stdout], [], [], TIMEOUT)
            log, verdict = Path(scratch, "log"), Path(scratch, "error")
            output = log.read_text(errors="replace") if log.exists() else ""
            if not answered or not (answer := self.process.stdout.readline()):
                raise RuntimeError(f"{output}\nthe pair's server died, or the body ran for {TIMEOUT} s")
            child, status = map(int, answer.split())
            end_group(child)
            if not verdict.exists():
                return Outcome(f"the process ended with status {status}", output)
            return Outcome(log=output, **json.loads(verdict.read_text()))

    def stop(self):
        self.process.stdin.close()  # it kills the running body and exits
        try:
            self.process.wait(5)
        except subprocess.TimeoutExpired:
            end_group(self.process.pid)
        self.process.stdout.close()


def run_body(pair, body, arguments, variables):
    server = _servers.pop(pair, None) or Server(*pair)
    while len(_servers) >= KEPT:
        _servers.pop(next(iter(_servers))).stop()
    try:
        outcome = server.run(body, arguments, variables)
    except BaseException:
        server.stop()
        raise
    _servers[pair] = server
    print(outcome.log)  # pytest shows it on failure, or with -s
    return outcome


def stop_all():
    while _servers:
        _servers.popitem()[1].stop()
