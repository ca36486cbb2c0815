"""Runs a test's body in a pair's environment, in a fork of the process that `verify` keeps for that pair."""

import base64
import dataclasses
import functools
import inspect
import pickle
import tempfile
from pathlib import Path

from ascend_compat.verify.environment import environment
from ascend_compat.verify.models import tiny_models
from ascend_compat.verify.process import Failure, run_job

TIMEOUT = 600
_NOT_INHERITED = ("ASCEND_COMPAT_CACHE", "ASCEND_COMPAT_STRICT")


@dataclasses.dataclass
class Outcome:
    error: str | None
    """The exception and those chained to it, without their frames."""
    log: str
    in_the_body: bool = False
    """Whether the body's own line failed to bind, and none of vLLM's or the plugin's."""

    def __str__(self):
        return "\n".join([*self.log.splitlines()[-80:], "", self.error or "passed"])


@functools.cache
def _environment(plugin, vllm, extra):
    env = environment(plugin, vllm, extra=extra)
    variables = {name: value for name, value in env.variables.items() if name not in _NOT_INHERITED}
    variables |= {
        "PYTHONPATH": str(Path(__file__).parents[2]),  # for `tests.real`
        "TINY_MODELS": str(tiny_models(env, env.folder / "models.log", TIMEOUT)),
        "ASCEND_COMPAT_ALLOW": "all",  # a proof must reach the code
        "VLLM_ENABLE_V1_MULTIPROCESSING": "0",
        "VLLM_SERVER_DEV_MODE": "1",  # as in a launch of `verify`, whose servers some tests start
    }
    return dataclasses.replace(env, variables=variables)


def run_body(pair, body, arguments, variables):
    job = {
        "file": inspect.getfile(body),
        "module": body.__module__,
        "name": body.__name__,
        "arguments": base64.b64encode(pickle.dumps(arguments)).decode(),
    }
    with tempfile.TemporaryDirectory() as scratch:
        log, env = Path(scratch, "log"), _environment(*pair)
        try:
            verdict = run_job(
                env, "tests.real.body", job, log=log, timeout=TIMEOUT, variables=variables, fork=True
            )
        except Failure as failure:
            verdict = {"error": str(failure)}
        outcome = Outcome(log=log.read_text(errors="replace"), **verdict)
    print(outcome.log)  # pytest shows it on failure, or with -s
    return outcome
