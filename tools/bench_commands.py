"""Time each command on a small input, and on one that is ten times as large.

    python tools/bench_commands.py

Times are CPU seconds. Fetching is not timed. A ratio above 10 means growth that is faster than the input.
"""

from __future__ import annotations

import itertools
import json
import shutil
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

import yaml
from bench_check import measure

from ascend_compat.resolve.locate import data_path
from ascend_compat.sources import obtain

PLUGIN, OLD, NEW = "0.25.1rc1", "0.25.1", "0.26.0"
FACTOR = 10
_ERROR = """Traceback (most recent call last):
  File "/site-packages/vllm_ascend/ops/mla.py", line 28, in <module>
ModuleNotFoundError: No module named 'vllm.attention'
"""


def _plugin(folder: Path, copies: int) -> Path:
    """Return the plugin, with further copies of it as its subpackages."""
    source, target = obtain(PLUGIN, "vllm_ascend").package_dir, folder / "vllm_ascend"
    for name, file in itertools.product(["", *(f"copy{n}" for n in range(1, copies))], source.rglob("*.py")):
        copy = target / name / file.relative_to(source)
        copy.parent.mkdir(parents=True, exist_ok=True)
        package = ".".join(filter(None, [source.name, name]))
        copy.write_bytes(file.read_bytes().replace(source.name.encode(), package.encode()))
    return target


def check(folder: Path, size: int) -> list[str | Path]:
    return ["check", "--no-shims", "--plugin", _plugin(folder, size), "--old", OLD, "--new", NEW]


def new(folder: Path, size: int) -> list[str | Path]:
    return ["new", *check(folder, size)[1:], "--output", folder / "drafts"]


def doctor(folder: Path, size: int) -> list[str | Path]:
    config = {
        "architectures": ["Qwen3ForCausalLM"],
        "model_type": "qwen3",
        "notes": list(range(20_000 * size)),
    }
    (folder / "config.json").write_text(json.dumps(config), encoding="utf-8")
    flags = [f"--additional-config.key{number}={number}" for number in range(20 * size)]
    return ["doctor", "--", "vllm", "serve", folder, *flags]


def explain(folder: Path, size: int) -> list[str | Path]:
    lines = (
        f"(Worker pid={n % 8}) INFO 01-01 00:00:00 [loggers.py:1] Running: {n} reqs\n"
        for n in range(10**5 * size)
    )
    (folder / "log").write_text("".join(lines) + _ERROR, encoding="utf-8")
    return ["explain", folder / "log"]


def matrix(folder: Path, size: int) -> list[str | Path]:
    document = yaml.safe_load(data_path("version_matrix.yaml").read_bytes())
    pairs = itertools.product(reversed(document["plugins"]), reversed(document["vllm"]))
    document["pairs"] = [
        {"plugin": plugin, "vllm": vllm} for plugin, vllm in itertools.islice(pairs, 50 * size)
    ]
    (folder / "matrix.yaml").write_text(yaml.safe_dump(document, sort_keys=False), encoding="utf-8")
    shutil.copytree(data_path("results"), folder / "results")
    return ["matrix", "--file", folder / "matrix.yaml", "--format", "json"]


def seconds(command: Callable[[Path, int], list[str | Path]], size: int) -> float:
    with tempfile.TemporaryDirectory() as scratch:
        words = [sys.executable, "-m", "ascend_compat", *command(Path(scratch), size)]
        return measure(words, Path(scratch), own_cache=False).seconds


def main() -> None:
    for release in (OLD, NEW):
        obtain(release, "vllm")
    print("| Command | Small, s | Ten times as large, s | Ratio |\n|---|---|---|---|")
    for command in (check, new, doctor, explain, matrix):
        small, large = seconds(command, 1), seconds(command, FACTOR)
        print(f"| `{command.__name__}` | {small:.1f} | {large:.1f} | {large / small:.1f} |", flush=True)


if __name__ == "__main__":
    main()
