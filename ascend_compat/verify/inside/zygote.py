"""Imports what every vLLM imports, but not vLLM, and forks for each job. That halves a launch.

A job may name the modules of vLLM that it starts by importing. One fork then imports those and loads vLLM's
plugins, as a launch does first, and serves each following job that starts in the same way.
"""

from __future__ import annotations

import importlib
import json
import os
import runpy
import select
import sys
import tempfile
from pathlib import Path
from typing import Any, NoReturn

from ascend_compat.apply.notice import ACTED

PRELOADED = """
    torch torch._dynamo torch._inductor.pattern_matcher torch._inductor.compile_fx torchvision
    transformers.modeling_utils transformers.processing_utils transformers.models.auto.modeling_auto
    transformers.models.auto.tokenization_auto transformers.models.auto.processing_auto
    aiohttp fastapi numba openai.types.chat openai.types.responses pandas scipy.stats scipy.signal
    compressed_tensors gguf mistral_common.protocol.instruct.request sympy.combinatorics uvicorn xgrammar zmq
"""
#: These name files that last as long as one job. No import reads them, so jobs may differ in them.
_OF_ONE_JOB = ("TMPDIR", "VLLM_CACHE_ROOT", ACTED)

Job = dict[str, Any]


def _next_job() -> Job:
    line = sys.stdin.readline()
    if not line:
        os._exit(0)
    return dict(json.loads(line))


def _start_of(job: Job) -> tuple[list[str], dict[str, str]]:
    """Return the first imports of a job, and the variables that they could depend on."""
    return job["imports"], {name: each for name, each in job["variables"].items() if name not in _OF_ONE_JOB}


def _write_to_log(job: Job) -> None:
    with open(job["log"], "ab") as log:
        os.dup2(log.fileno(), 1)
        os.dup2(log.fileno(), 2)


def _become(job: Job, lifeline: int) -> NoReturn:
    os.setsid()
    os.dup2(lifeline, 0)
    _write_to_log(job)
    os.environ.update(job["variables"])
    tempfile.tempdir = None  # it has remembered TMPDIR
    sys.argv = job["command"]
    runpy.run_module(sys.argv[0], run_name="__main__", alter_sys=True)
    raise SystemExit(1)


def _run(job: Job, answers: int) -> None:
    """Run a job in a fork. Answer with its process id, and then with its exit status."""
    lifeline, held = os.pipe()
    if not (child := os.fork()):
        os.close(held)
        os.close(answers)
        _become(job, lifeline)
    os.write(answers, b"%d\n" % child)
    ended = os.pidfd_open(child)
    if sys.stdin in select.select([ended, sys.stdin], [], [])[0]:
        os._exit(0)  # our parent is gone, and the child's lifeline closes with us
    os.write(answers, b"%d\n" % os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]))
    for descriptor in (ended, lifeline, held):
        os.close(descriptor)


def _import_vllm(job: Job) -> bytes:
    """Make the first imports of a job, and return the list of the shims that acted in them."""
    modules, variables = _start_of(job)
    _write_to_log(job)
    with tempfile.NamedTemporaryFile() as acted:
        os.environ.update({**variables, ACTED: acted.name})
        for name in modules:
            importlib.import_module(name)
        importlib.import_module("vllm.plugins").load_general_plugins()
        del os.environ[ACTED]
        return acted.read()


def _run_jobs_that_start_alike(job: Job, answers: int) -> Job:
    """Return the first job that this process cannot serve."""
    start = _start_of(job)
    try:
        acted = _import_vllm(job)
    except BaseException:  # the job meets the same error in its own imports, and reports it
        return {**job, "imports": []}
    while _start_of(job) == start:
        Path(job["variables"][ACTED]).write_bytes(acted)
        _run(job, answers)
        job = _next_job()
    return job


def serve() -> None:
    """Run each line of input as a job."""
    answers = os.dup(1)
    os.dup2(2, 1)
    for name in PRELOADED.split():
        importlib.import_module(name)
    job = _next_job()
    while True:
        if not job["imports"]:
            _run(job, answers)
            job = _next_job()
            continue
        with tempfile.TemporaryFile("w+", encoding="utf-8") as handed_back:
            if not os.fork():
                json.dump(_run_jobs_that_start_alike(job, answers), handed_back)
                handed_back.flush()
                os._exit(0)
            os.wait()
            if not handed_back.seek(0, os.SEEK_END):
                os._exit(0)  # our parent is gone, or the fork was killed
            handed_back.seek(0)
            job = json.load(handed_back)


if __name__ == "__main__":
    serve()
