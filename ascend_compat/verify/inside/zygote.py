"""Imports what every vLLM imports, but not vLLM, and forks for each job. That halves a launch."""

from __future__ import annotations

import importlib
import json
import os
import runpy
import select
import sys
import tempfile
from typing import Any, NoReturn

PRELOADED = """
    torch torch._dynamo torch._inductor.pattern_matcher torch._inductor.compile_fx torchvision
    transformers.modeling_utils transformers.processing_utils transformers.models.auto.modeling_auto
    transformers.models.auto.tokenization_auto transformers.models.auto.processing_auto
    aiohttp fastapi numba openai.types.chat openai.types.responses pandas scipy.stats scipy.signal
    compressed_tensors gguf mistral_common.protocol.instruct.request sympy.combinatorics uvicorn xgrammar zmq
"""


def _become(job: dict[str, Any], lifeline: int) -> NoReturn:
    os.setsid()
    os.dup2(lifeline, 0)
    log = os.open(job["log"], os.O_WRONLY | os.O_APPEND)
    os.dup2(log, 1)
    os.dup2(log, 2)
    os.environ.update(job["variables"])
    tempfile.tempdir = None  # it has remembered TMPDIR
    sys.argv = job["command"]
    runpy.run_module(sys.argv[0], run_name="__main__", alter_sys=True)
    raise SystemExit(1)


def serve() -> None:
    """For each line of input, answer with the child's process id and then with its exit status."""
    answers = os.dup(1)
    os.dup2(2, 1)
    for name in PRELOADED.split():
        importlib.import_module(name)
    while line := sys.stdin.readline():
        lifeline, held = os.pipe()
        if not (child := os.fork()):
            os.close(held)
            os.close(answers)
            _become(json.loads(line), lifeline)
        os.write(answers, b"%d\n" % child)
        ended = os.pidfd_open(child)
        if sys.stdin in select.select([ended, sys.stdin], [], [])[0]:
            break  # our parent is gone, and the child's lifeline closes with us
        os.write(answers, b"%d\n" % os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]))
        for descriptor in (ended, lifeline, held):
            os.close(descriptor)
    os._exit(0)


if __name__ == "__main__":
    serve()
