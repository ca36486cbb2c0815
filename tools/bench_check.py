"""Measure `ascend-compat check` beside a diff of two `ty` runs. Exits 1 if a target is missed.

    python tools/bench_check.py --ty PATH/TO/ty --python VENV_WITH_TORCH_AND_PYDANTIC [--clones VLLM PLUGIN]

Times are CPU seconds, and the targets are ratios within one run. Fetching is not timed. Each row is the
best of three rounds, which take turns with ty so that a busy spell slows both. With the clones, it also
measures the plugin's main against vLLM's, after the same check against the commit of the day before.
"""

from __future__ import annotations

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from ascend_compat.sources import git, obtain

ROUNDS, MOST_MEGABYTES = 3, 400


class Cost(NamedTuple):
    seconds: float
    megabytes: float


#: A run's name, its cost, the cost that it is compared with, and the target for their ratio.
Row = tuple[str, Cost, Cost, float | None]


def measure(command: Sequence[str | Path], folder: Path, own_cache: bool = True) -> Cost:
    env = {**os.environ, "ASCEND_COMPAT_CACHE": str(folder / "cache")} if own_cache else None
    with tempfile.TemporaryFile() as errors:
        process = subprocess.Popen(command, cwd=folder, env=env, stdout=subprocess.DEVNULL, stderr=errors)
        _, status, usage = os.wait4(process.pid, 0)
        errors.seek(0)
        complaint = errors.read().decode(errors="replace")
    if os.waitstatus_to_exitcode(status) not in (0, 1) or "Traceback" in complaint:
        sys.exit(f"{command[0]} failed: {complaint}")
    return Cost(
        usage.ru_utime + usage.ru_stime, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    )


class Bench(NamedTuple):
    ty: str
    python: str
    folder: Path

    def peer(self, plugin: Path, *vllms: Path) -> Cost:
        options = ["--python", self.python, "--output-format", "concise", str(plugin)]
        runs = [
            measure([self.ty, "check", "--extra-search-path", root, *options], self.folder) for root in vllms
        ]
        return Cost(sum(run.seconds for run in runs), max(run.megabytes for run in runs))

    def check(self, plugin: Path, old: Path, new: Path, *more: str, cold: bool = False) -> Cost:
        if cold:
            shutil.rmtree(self.folder / "cache", ignore_errors=True)
        sides: list[str | Path] = ["--plugin", plugin, "--old", old, "--new", new, *more]
        return measure([sys.executable, "-m", "ascend_compat", "check", "--no-shims", *sides], self.folder)


def of_releases(bench: Bench, plugin: Path, old: Path, new: Path) -> list[Row]:
    rounds = []
    for _ in range(ROUNDS):
        peer, as_json = (
            bench.peer(plugin, old, new),
            bench.check(plugin, old, new, "--format=json", cold=True),
        )
        rounds.append(
            (peer, as_json, bench.check(plugin, old, new, cold=True), bench.check(plugin, old, new))
        )
    peer, as_json, cold, again = map(min, zip(*rounds, strict=True))
    return [
        ("ty, old and new", peer, peer, None),
        ("check, nothing cached", cold, peer, 1.0),
        ("check as JSON, nothing cached", as_json, peer, 1.0),
        ("check, run again", again, peer, None),
    ]


def of_main(bench: Bench, vllm: str, plugin: str) -> list[Row]:
    today = obtain(f"{vllm}@main", "vllm")
    assert today.git
    stamp = int(git.run(today.git.directory, "log", "-1", "--format=%ct", today.git.commit).stdout)
    trees = []
    for days in (7, 1):
        before = f"--before={stamp - days * 24 * 3600}"
        commit = git.run(today.git.directory, "rev-list", "-1", before, today.git.commit).stdout.strip()
        trees.append(obtain(f"{vllm}@{commit}", "vllm").root)
    (old, yesterday), source = trees, obtain(f"{plugin}@main", "vllm_ascend").package_dir
    rounds = []
    for _ in range(ROUNDS):
        bench.check(source, old, yesterday, cold=True)
        rounds.append((bench.peer(source, old, today.root), bench.check(source, old, today.root)))
    peer, later = map(min, zip(*rounds, strict=True))
    return [("ty, on main", peer, peer, None), ("check, one day of commits later", later, peer, 0.25)]


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--plugin", default="0.30.0rc2", metavar="SRC")
    parser.add_argument("--old", default="0.30.0", metavar="SRC")
    parser.add_argument("--new", default="0.35.0", metavar="SRC")
    parser.add_argument("--clones", nargs=2, metavar=("VLLM", "VLLM_ASCEND"))
    parser.add_argument("--ty", default="ty", help="the ty executable")
    parser.add_argument("--python", default=sys.prefix, help="the environment in which ty finds torch")
    args = parser.parse_args()
    if not (ty := shutil.which(args.ty)):
        parser.error(f"{args.ty} was not found. Run `pip install ty==1.5.0`, or give its path with --ty.")
    plugin = obtain(args.plugin, "vllm_ascend").package_dir
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(os.path.abspath(ty), os.path.abspath(args.python), Path(scratch))
        rows = of_releases(bench, plugin, obtain(args.old, "vllm").root, obtain(args.new, "vllm").root)
        rows += of_main(bench, *args.clones) if args.clones else []

    met = True
    print("| Run | CPU s | Peak MB | Ratio | Target |\n|---|---|---|---|---|")
    for label, cost, base, target in rows:
        ratio = cost.seconds / base.seconds
        met &= target is None or (ratio <= target and cost.megabytes < MOST_MEGABYTES)
        print(f"| {label} | {cost.seconds:.1f} | {cost.megabytes:.0f} | {ratio:.2f} | {target or ''} |")
    print("Every target is met." if met else "A target is missed.")
    return 0 if met else 1


if __name__ == "__main__":
    sys.exit(main())
