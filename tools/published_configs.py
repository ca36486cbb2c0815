"""Runs `verify` on published configs, one for each architecture and quantisation, and prints a table.

    python tools/published_configs.py AICONFIGURATOR_CLONE [--plugin 0.35.0rc1] [--vllm 0.36.0] [NAME ...]

The configs are the publishers' files, as https://github.com/ai-dynamo/aiconfigurator collects them.
"""

from __future__ import annotations

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from ascend_compat.doctor.model import config_of
from ascend_compat.doctor.quantisation import quantisation_of

_FOLDER = "aic-core/src/aiconfigurator_core/model_configs"
_WORDS = {0: "pass", 1: "no", 2: "no verdict"}


def models(clone: str, folder: Path) -> Iterator[tuple[Path, str]]:
    """Write each model into a folder of its own. Yield the first of each kind, with its quantisation."""
    git = ["git", "-C", clone]
    for path in subprocess.check_output(
        [*git, "ls-tree", "--name-only", "HEAD", f"{_FOLDER}/"], text=True
    ).split():
        for name in ("hf_quant_config.json", "config.json"):
            if path.endswith(f"_{name}"):
                (model := folder / Path(path).name.removesuffix(f"_{name}")).mkdir(exist_ok=True)
                (model / name).write_bytes(subprocess.check_output([*git, "show", f"HEAD:{path}"]))
                break
    seen = set()
    for file in sorted(folder.glob("*/config.json")):
        config = config_of(str(file), None)
        scheme = quantisation_of(config, None)
        if (kind := (config["architectures"][0], scheme)) not in seen:
            seen.add(kind)
            yield file.parent, scheme.title if scheme else "none"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clone")
    parser.add_argument("names", nargs="*", help="only the models whose names have one of these")
    parser.add_argument("--plugin", default="0.35.0rc1")
    parser.add_argument("--vllm", default="0.36.0")
    args = parser.parse_args()
    verify = [sys.executable, "-m", "ascend_compat", "verify", "--plugin", args.plugin, "--vllm", args.vllm]
    with tempfile.TemporaryDirectory() as folder:
        for model, quantisation in models(args.clone, Path(folder)):
            if args.names and not any(name in model.name for name in args.names):
                continue
            start = time.monotonic()
            command = [*verify, "--format", "json", "--", "vllm", "serve", str(model), "--trust-remote-code"]
            done = subprocess.run(
                command, env=os.environ | {"XDG_STATE_HOME": folder}, capture_output=True, text=True
            )
            result = (
                json.loads(done.stdout)["scenarios"][0]
                if done.stdout
                else {"error": done.stderr.splitlines()[-1]}
            )
            said = " ".join((result["error"] or result["detail"]).split())
            cells = (
                model.name,
                quantisation,
                _WORDS[done.returncode],
                f"{time.monotonic() - start:.0f} s",
                said,
            )
            print(f"| {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
