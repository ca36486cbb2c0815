import json
import re
import subprocess
import time
from pathlib import Path

import pytest

from ascend_compat.errors import CompatError
from ascend_compat.verify import result
from ascend_compat.verify.process import Failure, run_job
from ascend_compat.verify.result import outcome_of

JOB = """
import os, subprocess, sys, time
from multiprocessing.shared_memory import SharedMemory
from pathlib import Path
from ascend_compat.verify.inside.job import main

def work(then):
    child = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(60)"])
    Path("child").write_text(str(child.pid))
    return eval(then)

main(work)
"""


@pytest.fixture
def env(toy):
    env = toy()
    (env.folder / "job.py").write_text(JOB)
    return env


def run(env, then, timeout=60):
    return run_job(env, "job", {"then": then}, log=env.folder / "log", timeout=timeout, variables={})


def child_is_alive(env):
    try:
        return bool(Path("/proc", (env.folder / "child").read_text(), "cmdline").read_bytes())
    except (FileNotFoundError, ProcessLookupError):
        return False


def test_a_finished_job_leaves_no_process_and_no_shared_memory(env):
    name = run(env, "SharedMemory(create=True, size=8).name")
    assert name.startswith("psm_") and not Path("/dev/shm", name).exists()
    assert not child_is_alive(env)


@pytest.mark.parametrize(
    ("then", "timeout", "message"),
    [("1 / 0", 60, "ZeroDivisionError"), ("os._exit(0)", 60, "status 0"), ("time.sleep(60)", 1, "timed out")],
)
def test_a_job_without_a_result_fails(env, then, timeout, message):
    with pytest.raises(Failure, match=message):
        run(env, then, timeout)
    assert not child_is_alive(env)


def test_a_job_dies_when_its_parent_does(env):
    (env.folder / "request").write_text(json.dumps({"then": "print(flush=True) or time.sleep(60)"}))
    with subprocess.Popen(
        [env.python, "-m", "job", "request", "answer"],
        cwd=env.folder,
        env=env.variables,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        start_new_session=True,
    ) as job:
        job.stdout.readline()
        job.stdin.close()  # what the kernel does for a killed parent
        assert job.wait(30) == -9
    deadline = time.monotonic() + 30
    while child_is_alive(env):
        assert time.monotonic() < deadline
        time.sleep(0.01)


@pytest.mark.parametrize(
    "then",
    ["os.kill(os.getpid(), 9)", "os.kill(os.getpid(), 15)", "exec('raise OSError(\"died unexpectedly\")')"],
)
def test_a_killed_engine_gives_no_verdict_on_the_pair(env, then):
    with pytest.raises(CompatError, match="says nothing about the pair"):
        run(env, then)


@pytest.mark.parametrize(
    ("name", "message", "outcome"),
    [
        ("UnsupportedError", "any words", "refused"),
        ("StandInNotImplementedError", "any words", "unproved"),
        ("TorchRuntimeError", "got StandInNotImplementedError(...)", "unproved"),
        ("ValueError", "the CPU stand-in: set ASCEND_COMPAT_ALLOW=x", "fails"),
    ],
)
def test_the_outcome_follows_the_class_of_the_error_and_not_its_words(env, name, message, outcome):
    source = f"class {name}(Exception): pass\nraise {name}({message!r})"
    with pytest.raises(Failure) as failure:
        run(env, f"exec({source!r})")
    assert outcome_of(failure.value) == outcome


def test_the_stand_ins_limits_are_known_by_their_real_names():
    sources = [file.read_text() for file in Path(result.__file__).parent.rglob("*.py")]
    assert set(re.findall(r"class (StandIn\w+Error)", "".join(sources))) == result.STAND_IN_LIMITS
