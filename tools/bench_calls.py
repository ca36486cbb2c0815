"""Measure what shims cost a decode step, and what tracing costs a run. Exits 1 if a figure misses its target.

    python tools/bench_calls.py [--plugin 0.30.0rc2 --vllm 0.31.0] [--model moe] [--runs 3]

The steps run on the CPU stand-in, in the default launch: compiled, and with captured graphs.
"""

from __future__ import annotations

import argparse
import statistics
import tempfile
import time
from dataclasses import replace
from pathlib import Path
from typing import Any

from ascend_compat.switches import EVERYTHING
from ascend_compat.verify.calls.compare import compare
from ascend_compat.verify.environment import environment
from ascend_compat.verify.feature_plan import ENGINE, FeaturePlan
from ascend_compat.verify.inside.witness import TRACE
from ascend_compat.verify.launch import Launcher, new_log
from ascend_compat.verify.models import SHIMS_OFF, tiny_models
from ascend_compat.verify.process import run_job
from ascend_compat.verify.references import native_pair

REQUESTS = (1, 256)
FEATURES = ["graph", "preemption", "sampling-options"]


def decode_steps(pair: Launcher, model: str) -> Any:
    """Return the figures of tools/decode_steps.py for each number of requests."""
    folder = tiny_models(pair.env, pair.log, pair.timeout) / model
    job = {"arguments": {**ENGINE, "model": str(folder)}, "batches": REQUESTS}
    variables = {
        **pair.variables,
        "PYTHONPATH": str(Path(__file__).resolve().parent),
        "ASCEND_COMPAT_ALLOW": EVERYTHING,
        "VLLM_ENABLE_V1_MULTIPROCESSING": "0",
    }
    with tempfile.TemporaryDirectory() as cache:  # a compiled graph must not come from another run
        variables["VLLM_CACHE_ROOT"] = cache
        return run_job(pair.env, "decode_steps", job, log=pair.log, timeout=pair.timeout, variables=variables)


def tracing(pair: Launcher, runs: int) -> float:
    """Return how much longer a launch takes with its trace recorded and compared. The two take turns."""
    job = FeaturePlan(pair, FEATURES).job(pair)

    def seconds(traced: str) -> float:
        start = time.monotonic()
        launched = replace(pair, variables={TRACE: traced}).launch(job)
        for feature in FEATURES:
            compare(launched.traces(feature), launched.traces(feature), {})
        return time.monotonic() - start

    seconds("1")  # starts the fork server
    return statistics.median(seconds("1") / seconds("0") for _ in range(runs))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--plugin", default="0.30.0rc2")
    parser.add_argument("--vllm", default="0.31.0")
    parser.add_argument("--model", default="moe", help="one of the tiny models (default: moe)")
    parser.add_argument("--runs", type=int, default=3, help="of the traced launch; 0 leaves it out")
    args = parser.parse_args()
    env = environment(args.plugin, args.vllm)
    pair = Launcher(env, {}, new_log(env, "benchmark"))
    if not (native := native_pair(pair)):
        parser.error(f"{env.plugin.label} has no native pair to compare with")
    bare = replace(native.launcher, variables={**native.launcher.variables, **SHIMS_OFF})
    rows: list[tuple[str, float, float]] = []
    for count, ours, theirs in zip(
        REQUESTS, decode_steps(pair, args.model), decode_steps(bare, args.model), strict=True
    ):
        for kind in ("device calls", "synchronisations"):
            name = f"{count} requests: {kind}, {ours[kind]:g} a step / {theirs[kind]:g} natively"
            rows.append((name, ours[kind] / theirs[kind], 1))
        rows.append((f"{count} requests: % of a step's host time in shims", 100 * ours["in shims"], 1))
    if args.runs:
        rows.append(("a traced launch / an untraced one", tracing(pair, args.runs), 1.3))
    print(f"{env.label}, on the CPU stand-in")
    for name, value, limit in rows:
        print(f"{name:65} {value:6.2f}  {'within' if value <= limit else 'MISSES'} {limit}")
    return any(value > limit for _, value, limit in rows)


if __name__ == "__main__":
    raise SystemExit(int(main()))
