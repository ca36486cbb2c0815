"""Rehearses launch commands from the plugin's own tutorials, on full-size configs.

python tools/tutorials.py VLLM_ASCEND_CLONE [TUTORIAL ...]
"""

from __future__ import annotations

import argparse
import os
import re
import shlex
import subprocess
import tempfile
from pathlib import Path

import yaml

from ascend_compat.verify.environment import environment
from ascend_compat.verify.rehearsal.command import parse
from ascend_compat.verify.rehearsal.run import rehearse

PLUGIN, VLLM, TAG = "0.23.0.post1", "0.24.0", "v0.23.0"
#: Each tutorial's model in `tutorial_models.py`.
TUTORIALS = {
    "Qwen3-Dense": "qwen3-w8a8",
    "Qwen3-30B-A3B": "qwen3-moe-w8a8",
    "Qwen3-Next": "qwen3-next",
    "Qwen-VL-Dense": "qwen3-vl-w8a8",
    "DeepSeek-R1": "deepseek-v3-w8a8",
    "GLM4.x": "glm4-moe-w8a8",
    "Kimi-K2-Thinking": "kimi-k2-int4",
    "MiniMax-M2": "minimax-m2-w8a8",
    "Qwen3-Embedding": "qwen3-embedding",
}


def page_of(clone: Path, name: str) -> str:
    """Some pages get their command from a test case when the docs are built."""

    def read(file: str) -> str:
        return subprocess.check_output(["git", "-C", clone, "show", f"{TAG}:{file}"], text=True)

    page = read(f"docs/source/tutorials/models/{name}.md")
    if found := re.search(r":test_case_path: (\S+)", page):
        case = yaml.safe_load(read(found[1]))["test_cases"][0]
        exports = "".join(f"export {name}={value}\n" for name, value in case["envs"].items())
        return f"```\n{exports}vllm serve {case['model']} {shlex.join(case['server_cmd'])}\n```"
    return page


def first_command(page: str, models: Path, model: str) -> list[str]:
    """With the blanks filled in: the models' folders, and 1 for each number that the reader is to choose."""
    block = next(each for each in page.split("```")[1::2] if "vllm serve" in each)
    exports, _, command = block.partition("vllm serve")
    command = re.split(r"(?<!,)\n", re.sub(r"\\ *\n", " ", command))[0]
    command = re.sub(r'"model": *"[^"]*"', lambda _: f'"model": "{models / "eagle3"}"', command)
    _, *flags = shlex.split(re.sub(r"<port>|\$(\d|SERVER_PORT)", "1", command))
    variables = [shlex.split(each)[0] for each in re.findall(r"export (\w+=.*)", exports)]
    return [*variables, "vllm", "serve", str(models / model), *flags]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clone", type=Path)
    parser.add_argument("tutorials", nargs="*", metavar="TUTORIAL", help=", ".join(TUTORIALS))
    args = parser.parse_args()
    if unknown := set(args.tutorials) - TUTORIALS.keys():
        parser.error(f"no model for {', '.join(unknown)}. Choose from {', '.join(TUTORIALS)}.")
    env, passed = environment(PLUGIN, VLLM), True
    with tempfile.TemporaryDirectory() as models:
        writer = Path(__file__).resolve().with_name("tutorial_models.py")
        subprocess.run([env.python, writer, models], env=env.variables, check=True)
        for name in args.tutorials or TUTORIALS:
            words = first_command(page_of(args.clone, name), Path(models), TUTORIALS[name])
            result = rehearse(env, parse(words, os.environ), shims=True, say=lambda step: None)
            print(f"{name}: {result.result} in {result.seconds:.0f} s: {result.detail or result.error}")
            print(f"    {', '.join(result.features)}; {result.log}", flush=True)
            passed &= result.passed
    return 0 if passed else 1


if __name__ == "__main__":
    raise SystemExit(main())
