"""Measure `ascend-compat check` beside a diff of two `ty` runs. Exits 1 if a target is missed.

    python tools/bench_check.py --ty PATH/TO/ty --python VENV_WITH_TORCH_AND_PYDANTIC

Times are CPU seconds, and the targets are ratios within one run. Fetching is not timed. Each row is the
best of three rounds, which take turns with ty so that a busy spell slows both.
"""

from __future__ import annotations

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

from ascend_compat.sources import obtain

COPIES, ROUNDS = 10, 3


class Cost(NamedTuple):
    seconds: float
    megabytes: float


def measure(command: list[str | Path], folder: Path) -> Cost:
    env = {**os.environ, "ASCEND_COMPAT_CACHE": str(folder / "cache")}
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


def edit(files: list[Path], note: str) -> None:
    for file in files:
        file.write_bytes(file.read_bytes() + f"\n# {note}\n".encode())


def copy_code(source: Path, target: Path, package: str) -> list[Path]:
    """Copy a package's Python files, with its own name in them replaced by `package`."""
    copies = []
    for file in sorted(source.rglob("*.py")):
        copies.append(copy := target / file.relative_to(source))
        copy.parent.mkdir(parents=True, exist_ok=True)
        copy.write_bytes(file.read_bytes().replace(source.name.encode(), package.encode()))
    return copies


def enlarged(source: Path, target: Path) -> Path:
    for number in range(COPIES):
        edit(copy_code(source, target / f"copy{number}", f"{source.name}.copy{number}"), f"copy {number}")
    (target / "__init__.py").touch()
    return target


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--plugin", default="0.30.0rc2", metavar="SRC")
    parser.add_argument("--old", default="0.30.0", metavar="SRC")
    parser.add_argument("--new", default="0.35.0", metavar="SRC")
    parser.add_argument("--ty", default="ty", help="the ty executable")
    parser.add_argument("--python", default=sys.prefix, help="the environment in which ty finds torch")
    args = parser.parse_args()
    if not (ty := shutil.which(args.ty)):
        parser.error(f"{args.ty} was not found. Run `pip install ty==1.5.0`, or give its path with --ty.")
    source = obtain(args.plugin, "vllm_ascend").package_dir
    old, new = obtain(args.old, "vllm").root, obtain(args.new, "vllm").root
    name = source.name

    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)

        def check(plugin: Path) -> Cost:
            sides: list[str | Path] = ["--plugin", plugin, "--old", old, "--new", new]
            return measure([sys.executable, "-m", "ascend_compat", "check", "--no-shims", *sides], folder)

        files = copy_code(source, folder / name, name)
        options = ["--python", os.path.abspath(args.python), "--output-format", "concise", name]
        rounds = []
        for number in range(ROUNDS):
            runs = [
                measure([os.path.abspath(ty), "check", "--extra-search-path", root, *options], folder)
                for root in (old, new)
            ]
            peer = Cost(sum(run.seconds for run in runs), max(run.megabytes for run in runs))
            shutil.rmtree(folder / "cache", ignore_errors=True)
            cold = check(folder / name)
            edit([max(files, key=lambda file: file.stat().st_size)], f"one {number}")
            one = check(folder / name)
            edit(files, f"all {number}")
            every = check(folder / name)
            rounds.append((peer, cold, one, every, check(enlarged(source, folder / "large" / name))))
    peer, cold, one, every, scaled = map(min, zip(*rounds, strict=True))

    rows = [
        ("ty, old and new", peer, peer, None),
        ("check, nothing cached", cold, peer, 1.0),
        ("check, the plugin's largest file changed", one, peer, 0.5),
        ("check, every file of the plugin changed", every, peer, 0.5),
        (
            f"check, a new plugin {COPIES} times the size (against the row above)",
            scaled,
            every,
            float(COPIES),
        ),
    ]
    met = cold.megabytes < 500 and max(one.megabytes, every.megabytes) < 600
    print("| Run | CPU s | Peak MB | Ratio | Target |\n|---|---|---|---|---|")
    for label, cost, base, target in rows:
        ratio = cost.seconds / base.seconds
        met &= target is None or ratio <= target
        print(f"| {label} | {cost.seconds:.1f} | {cost.megabytes:.0f} | {ratio:.2f} | {target or ''} |")
    print("Every target is met." if met else "A target is missed.")
    return 0 if met else 1


if __name__ == "__main__":
    sys.exit(main())
