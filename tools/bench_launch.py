"""Measure what shims cost at launch and per call. Exits 1 if a figure misses its target.

    python tools/bench_launch.py [--plugin 0.14.0rc1 --vllm 0.16.0] [--runs 5]

Every figure is CPU time in the pair's `verify` environment, the median of fresh interpreters.
"""

from __future__ import annotations

import argparse
import statistics
import subprocess

from ascend_compat.resolve.identify import identify
from ascend_compat.verify.environment import Environment, environment
from ascend_compat.verify.launch import ENGINE
from ascend_compat.verify.models import tiny_models
from ascend_compat.verify.scenarios import TIMEOUT

IMPORT = """
import time
start = time.process_time(); import {module}; print(time.process_time() - start)
"""

# A virtual environment runs each .pth file twice.
STUB = """
import site, time
start = time.process_time()
for _ in range(2):
    site.addpackage(site.getsitepackages()[0], "ascend_compat.pth", set())
print(time.process_time() - start)
"""

MODULES = "import sys; {statement}; print(*sys.modules)"

# Our time is all that is spent in the hook until the plugin's worker and patches have loaded. vLLM's time is
# `from vllm import LLM` alone. Modules that both need, such as yaml, load anyway and so are vLLM's.
LAUNCH = """
import time
ours, depth, calls = 0.0, 0, 0
def timed(function):
    def run(*args, **kwargs):
        global ours, depth, calls
        start, depth = time.process_time(), depth + 1
        try:
            return function(*args, **kwargs)
        finally:
            depth -= 1
            if not depth:
                ours += time.process_time() - start
                calls += 1
    return run

nothing = timed(lambda: None)
for _ in range(10_000):
    nothing()
stopwatch, ours, calls = ours / calls, 0.0, 0  # what timing a call adds to it

@timed
def prepare():
    import ascend_compat
    from ascend_compat.apply.engine import Engine
    from ascend_compat.apply.hook import Hook
    Hook.launch = timed(Hook.launch)
    for name in ("watches", "relocate", "before_import", "after_import"):
        setattr(Engine, name, timed(getattr(Engine, name)))

start = time.process_time()
for name in {shared}:
    __import__(name)
prepare()
from vllm import LLM
theirs = time.process_time() - start - ours
from vllm_ascend.utils import adapt_patch
adapt_patch(True)
import vllm_ascend.worker.worker
adapt_patch()
print((ours - calls * stopwatch) / theirs)
"""

ADAPTER = """
import sys, time, timeit
from ascend_compat import Adapt, Shim
from ascend_compat.apply.engine import Engine
from ascend_compat.resolve.loading import Entry
toy = sys.modules["toy"] = type(sys)("toy")
exec("def f(a, b, new=0): return a", vars(toy))
def by_hand(*args, _original=toy.f, gone=0, **kwargs):
    if gone != 0:
        raise ValueError
    if "old" in kwargs:
        kwargs["new"] = kwargs.pop("old")
    return _original(*args, **kwargs)
adapt = Adapt("toy:f", rename={"old": "new"}, drop={"gone": 0})
Engine([Entry("toy", Shim(since="1", actions=[adapt]))], "").start()
def cost(f):
    timer = timeit.Timer("f(1, 2, old=3, gone=0)", timer=time.process_time, globals={"f": f})
    return min(timer.repeat(number=50_000))
print(cost(toy.f) / cost(by_hand))
"""

STEP = """
import os, sys
os.environ["VLLM_ENABLE_V1_MULTIPROCESSING"] = "0"
import ascend_compat
from vllm import LLM, SamplingParams
llm, calls = LLM(**{arguments}), []
def generate():
    llm.generate({{"prompt_token_ids": [3, 4, 5]}}, SamplingParams(max_tokens=8, ignore_eos=True))
def watch(frame, event, _):
    ours = frame.f_globals.get("__name__", "").startswith("ascend_compat")
    calls.append(event == "call" and (ours or frame.f_code.co_name == "shimmed"))
generate()
sys.setprofile(watch); generate(); sys.setprofile(None)
print(sum(calls))
"""


def output(env: Environment, code: str) -> list[str]:
    """The words of the last line that the code prints."""
    done = subprocess.run(
        [env.python, "-c", code], env=env.variables, cwd=env.folder, capture_output=True, text=True
    )
    if done.returncode:
        raise SystemExit(done.stderr)
    return done.stdout.splitlines()[-1].split()


def measure(env: Environment, code: str, runs: int) -> float:
    return statistics.median(float(output(env, code)[-1]) for _ in range(runs))


def shared_modules(env: Environment) -> list[str]:
    """What our launch imports that vLLM also imports with shims off."""
    ours = output(env, MODULES.format(statement="import ascend_compat.apply.launch"))
    theirs = output(env, MODULES.format(statement="import vllm.config, vllm.logger"))
    return [name for name in ours if name in theirs]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--plugin", default="0.14.0rc1")
    parser.add_argument("--vllm", default="0.16.0")
    parser.add_argument("--runs", type=int, default=5)
    args = parser.parse_args()
    env = environment(args.plugin, args.vllm)
    native = environment(env.plugin, identify(env.plugin.package_dir).written_for)
    models = tiny_models(native, native.folder / "models.log", TIMEOUT)
    engine = {**ENGINE, "enforce_eager": True, "model": str(models / "dense"), "dtype": "float32"}
    launch = LAUNCH.format(shared=shared_modules(env))
    measure(env, launch, 1)  # compiles the bytecode

    ours, theirs = (
        measure(env, IMPORT.format(module=name), 21) for name in ("ascend_compat", "packaging.version")
    )
    rows = [
        ("import ascend_compat / import packaging.version", ours / theirs, 0.5),
        ("ms added to a Python that never uses it", measure(env, STUB, 21) * 1000, 1),
        ("resolving and applying, % of vLLM's import", measure(env, launch, args.runs) * 100, 2),
        ("adapter / hand-written forwarding function", measure(env, ADAPTER, args.runs), 1.5),
        ("our calls in 8 steps of the native pair", measure(native, STEP.format(arguments=engine), 1), 1),
    ]
    print(f"{env.label}, on the CPU stand-in")
    for name, figure, limit in rows:
        print(f"{name:50} {figure:6.2f}  {'under' if figure < limit else 'MISSES'} {limit}")
    return any(figure >= limit for _, figure, limit in rows)


if __name__ == "__main__":
    raise SystemExit(int(main()))
