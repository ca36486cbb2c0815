"""`ascend-compat verify`: run a real pair of releases and compare its output."""

from __future__ import annotations

import argparse
import dataclasses
import sys

from ascend_compat.cli import print_json
from ascend_compat.verify.environment import environment
from ascend_compat.verify.scenarios import SCENARIOS, Result, run_scenario

_WHERE = {"cpu": "on the CPU stand-in, not on Ascend hardware", "npu": "on this machine's NPU"}


def configure(parser: argparse.ArgumentParser) -> None:
    forms = "a release number, wheel, sdist, directory or DIR@GITREF (default: the installed one)"
    parser.add_argument("--plugin", metavar="SRC", help=f"vllm-ascend: {forms}")
    parser.add_argument("--vllm", metavar="SRC", help=f"vLLM: {forms}")
    parser.add_argument(
        "--scenario",
        action="append",
        choices=list(SCENARIOS),
        help="may be repeated (default: all but ray; with --model, those that suit a dense model)",
    )
    parser.add_argument("--model", help="a folder or a Hugging Face name (default: tiny models made locally)")
    parser.add_argument(
        "--device",
        choices=list(_WHERE),
        default="cpu",
        help="cpu builds an environment around a stand-in for torch_npu; npu uses this Python (default: cpu)",
    )
    parser.add_argument("--no-shims", action="store_true", help="the control: run with ASCEND_COMPAT=0")
    parser.add_argument("--format", choices=["text", "json"], default="text")


def run(args: argparse.Namespace) -> int:
    usual = [name for name in SCENARIOS if name != "ray"]  # it needs rights that a container may lack
    names = args.scenario or (["dense", "sampled", "serve"] if args.model else usual)
    env = environment(args.plugin, args.vllm, device=args.device)
    as_text = args.format == "text"
    if as_text:
        print(
            f"{env.label}, {'without' if args.no_shims else 'with'} shims, {_WHERE[args.device]}", flush=True
        )
    results = []
    for name in dict.fromkeys(names):
        print(f"Running {name}", file=sys.stderr)
        results.append(run_scenario(env, name, model=args.model, shims=not args.no_shims))
        if as_text:
            print(_describe(results[-1]), flush=True)
    if not as_text:
        print_json(
            {
                "plugin": env.plugin.version,
                "vllm": env.vllm.version,
                "device": args.device,
                "shims": not args.no_shims,
                "scenarios": [dataclasses.asdict(result) for result in results],
            }
        )
    return 0 if all(result.passed for result in results) else 1


def _describe(result: Result) -> str:
    if result.passed:
        return f"PASS {result.name} ({result.seconds:.0f} s): {result.detail}"
    return f"FAIL {result.name} ({result.seconds:.0f} s): {result.error}\n     full log: {result.log}"
