"""Measure what shims cost at launch and per call. Exits 1 if a figure misses its target.

    python tools/bench_launch.py [--plugin 0.30.0rc2 --vllm 0.33.0] [--runs 16]

Every figure is CPU time in fresh interpreters of the pair's `verify` environment.
"""

from __future__ import annotations

import argparse
import os
import shutil
import statistics
import subprocess
import tempfile
from concurrent.futures import ThreadPoolExecutor
from itertools import cycle
from pathlib import Path

from ascend_compat.resolve.identify import identify
from ascend_compat.resolve.locate import PACKAGE
from ascend_compat.resolve.matrix import load_matrix
from ascend_compat.verify.environment import Environment, environment
from ascend_compat.verify.feature_plan import ENGINE
from ascend_compat.verify.launch import TIMEOUT
from ascend_compat.verify.models import tiny_models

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

# CPython 3.11 maps and unmaps memory for each call that crosses the end of a block of its frame stack. A hot
# loop may lie there by chance, and cost a tenth of the import. So each run starts at another depth.
WHOLE = """
import os
def descend(depth):
    if depth:
        return descend(depth - 1)
    from vllm import LLM
descend({depth})
os._exit(0)  # the time to shut down is no part of an import
"""
SHARED = "import dataclasses, hashlib, json, pathlib, threading, typing, packaging.version"  # as vLLM does

# Ours is all that is spent in this package until the plugin's worker and patches have loaded. It starts
# first, so every module that it imports counts as ours, even those that vLLM would import anyway.
RESOLVE = """
import time
start = time.process_time()
import ascend_compat
ascend_compat.apply.hook.the_hook().launch()
ours = time.process_time() - start
"""
APPLY = """
depth = 0
def timed(function):
    def run(*args, **kwargs):
        global ours, depth
        start, depth = time.process_time(), depth + 1
        try:
            return function(*args, **kwargs)
        finally:
            depth -= 1
            ours += 0 if depth else time.process_time() - start
    return run

from ascend_compat.apply.engine import Engine
for name in ("relocate", "before_import", "after_import"):
    setattr(Engine, name, timed(getattr(Engine, name)))
from vllm import LLM
theirs = time.process_time() - ours
from vllm_ascend.utils import adapt_patch
adapt_patch(True)
import vllm_ascend.worker.worker
adapt_patch()
print(100 * ours / theirs)
"""
FILLER = '''"""A change that this pair does not have."""
from ascend_compat import Lacks, Moved, Shim
MOVE = Moved("vllm.a", to="vllm.b")
SHIM = Shim(since="{since}", adapted_in="{plugin}", when=[Lacks("vllm.a")], actions=[MOVE])
'''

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


def figure(env: Environment, code: str, **variables: str) -> float:
    """The last thing that the code prints."""
    done = subprocess.run(
        [env.python, "-c", code],
        env={**env.variables, **variables},
        cwd=env.folder,
        capture_output=True,
        text=True,
    )
    if done.returncode:
        raise SystemExit(done.stderr)
    return float(done.stdout.split()[-1])


def measure(env: Environment, code: str, runs: int, **variables: str) -> float:
    return statistics.median(figure(env, code, **variables) for _ in range(runs))


def on_against_off(env: Environment, runs: int, **variables: str) -> list[float]:
    """The percentage that shims add to a whole process, in each run.

    The two processes share one core at one time, so a busy machine slows both alike.
    """

    def on_core(core: int, numbers: range) -> list[float]:
        os.sched_setaffinity(0, {core})  # of this thread, whose children inherit it
        added = []
        for number in numbers:
            given = {**env.variables, **variables, "PYTHONHASHSEED": str(number)}
            processes = {
                switch: subprocess.Popen(
                    [env.python, "-c", WHOLE.format(depth=5 * number)],
                    env={**given, "ASCEND_COMPAT": switch},
                    cwd=env.folder,
                    stdout=subprocess.DEVNULL,
                    stderr=subprocess.DEVNULL,
                )
                for switch in ("01" if number % 2 else "10")
            }
            seconds = {}
            for switch, process in processes.items():
                _, status, usage = os.wait4(process.pid, 0)
                if status:
                    raise SystemExit(
                        f"vLLM does not import with ASCEND_COMPAT={switch}. Choose another pair."
                    )
                seconds[switch] = usage.ru_utime + usage.ru_stime
            added.append(100 * (seconds["1"] / seconds["0"] - 1))
        return added

    cores = sorted(os.sched_getaffinity(0))
    with ThreadPoolExecutor(len(cores)) as pool:
        shares = (range(first, runs, len(cores)) for first in range(len(cores)))
        return [each for share in pool.map(on_core, cores, shares) for each in share]


def mean(name: str, added: list[float]) -> tuple[str, float]:
    error = statistics.stdev(added) / len(added) ** 0.5
    spread = f"standard error {error:.2f}, median {statistics.median(added):.2f}"
    return f"{name} ({spread}, from {min(added):.0f} to {max(added):.0f})", statistics.mean(added)


def copy_of_ours(folder: Path, fillers: int) -> str:
    """With more shims, spread over the releases, which all end before the plugin's own release."""
    for name in ("ascend_compat", "features", "shims", "results"):
        shutil.copytree(PACKAGE.parent / name, folder / name)
    shutil.copy(PACKAGE.parent / "version_matrix.yaml", folder)
    matrix = load_matrix()
    for number, since, plugin in zip(range(fillers), cycle(matrix.vllm), cycle(list(matrix.plugins)[:10])):
        file = folder / "shims" / f"v{since.replace('.', '_')}" / f"filler_{number}.py"
        file.parent.mkdir(exist_ok=True)
        file.write_text(FILLER.format(since=since, plugin=plugin), encoding="utf-8")
    return str(folder)


def growth(env: Environment, scratch: Path, runs: int) -> float:
    """How much more resolving takes with 1,000 more shims. The two take turns, so a busy spell slows both."""
    copies = [copy_of_ours(scratch / str(fillers), fillers) for fillers in (0, 1000)]
    code = (
        f"{SHARED}{RESOLVE}import os; assert os.environ['PYTHONPATH'] in ascend_compat.__file__; print(ours)"
    )
    rounds = [[figure(env, code, PYTHONPATH=copy) for copy in copies] for _ in range(runs)]
    return 100 * (statistics.median(more / less for less, more in rounds) - 1)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--plugin", default="0.30.0rc2")
    parser.add_argument("--vllm", default="0.33.0")
    parser.add_argument("--runs", type=int, default=32)
    args = parser.parse_args()
    env = environment(args.plugin, args.vllm)
    native = environment(env.plugin, identify(env.plugin.package_dir).written_for)
    models = tiny_models(native, native.folder / "models.log", TIMEOUT)
    engine = {**ENGINE, "enforce_eager": True, "model": str(models / "dense"), "dtype": "float32"}
    launch = RESOLVE + APPLY
    figure(env, launch)  # compiles the bytecode

    ours, theirs = (
        measure(env, IMPORT.format(module=name), 21) for name in ("ascend_compat", "packaging.version")
    )
    with tempfile.TemporaryDirectory() as scratch:
        no_bytecode = {"PYTHONDONTWRITEBYTECODE": "1", "PYTHONPYCACHEPREFIX": f"{scratch}/empty"}
        rows = [
            ("import ascend_compat / import packaging.version", ours / theirs, 0.5),
            ("ms added to a Python that never uses it", measure(env, STUB, 21) * 1000, 1),
            (*mean("% added to importing vLLM", on_against_off(env, args.runs)), 1),
            (*mean("the same with no .pyc files", on_against_off(env, args.runs // 2, **no_bytecode)), 1),
            ("% more resolving with 1,000 shims that do not apply", growth(env, Path(scratch), 31), 10),
            ("adapter / hand-written forwarding function", measure(env, ADAPTER, 3), 1.5),
            ("our calls in 8 steps of the native pair", figure(native, STEP.format(arguments=engine)), 1),
        ]
    print(f"{env.label}, on the CPU stand-in")
    for name, value, limit in rows:
        print(f"{name:85} {value:6.2f}  {'under' if value < limit else 'MISSES'} {limit}")
    print(f"{'% with all that we import, and the worker, as ours':85} {measure(env, launch, 3):6.2f}")
    return any(value >= limit for _, value, limit in rows)


if __name__ == "__main__":
    raise SystemExit(int(main()))
