"""`ascend-compat verify`: run a real pair of releases and compare its output."""

from __future__ import annotations

import argparse
import dataclasses
import io
import os
from collections.abc import Iterator, Sequence
from typing import get_args

from ascend_compat.cli import print_json, say, show
from ascend_compat.declare.feature import Chip
from ascend_compat.declare.subjects import Launch
from ascend_compat.errors import CompatError
from ascend_compat.explain.report import explain
from ascend_compat.matrix.keeping import Keeper
from ascend_compat.resolve.features import feature, provable
from ascend_compat.resolve.identify import identify
from ascend_compat.support import messages
from ascend_compat.support.admit import admit
from ascend_compat.support.assessment import assess
from ascend_compat.switches import listed
from ascend_compat.verify.environment import Environment, environment
from ascend_compat.verify.rehearsal.command import Command, parse
from ascend_compat.verify.rehearsal.run import Rehearsed, rehearse
from ascend_compat.verify.result import Result
from ascend_compat.verify.scenarios import run_scenarios

_WHERE = {"cpu": "on the CPU stand-in, not on Ascend hardware", "npu": "on this machine's NPU"}


def configure(parser: argparse.ArgumentParser) -> None:
    forms = "a release number, wheel, sdist, directory or DIR@GITREF (default: the installed one)"
    parser.add_argument("--plugin", metavar="SRC", help=f"vllm-ascend: {forms}")
    parser.add_argument("--vllm", metavar="SRC", help=f"vLLM: {forms}")
    parser.add_argument(
        "--scenario",
        action="append",
        choices=provable(),
        metavar="ID",
        help="one of %(choices)s; repeatable (default: all but ray; with --model: dense, sampled, serve)",
    )
    parser.add_argument("--model", help="a folder or a Hugging Face name (default: tiny models made locally)")
    parser.add_argument(
        "--device",
        choices=list(_WHERE),
        default="cpu",
        help="cpu builds an environment around a stand-in for torch_npu; npu uses this Python (default: cpu)",
    )
    parser.add_argument(
        "--chip",
        type=str.upper,
        choices=get_args(Chip),
        help="the chip that the stand-in plays (default: A2, or the chip that a scenario needs)",
    )
    parser.add_argument("--no-shims", action="store_true", help="the control: run with ASCEND_COMPAT=0")
    parser.add_argument("--format", choices=["text", "json"], default="text")
    parser.add_argument(
        "words", nargs="*", metavar="-- vllm serve MODEL FLAGS", help="rehearse this command, scaled down"
    )


def run(args: argparse.Namespace) -> int:
    usual = [name for name in provable() if name != "ray"]  # it needs rights that a container may lack
    usual = [name for name in usual if not args.chip or args.chip in feature(name).chips]
    names = args.scenario or (["dense", "sampled", "serve"] if args.model else usual)
    if args.chip and args.device != "cpu":
        raise CompatError(
            "--chip chooses the chip that the CPU stand-in plays. Leave it out with --device npu."
        )
    if args.words and (args.model or args.device != "cpu"):
        raise CompatError("a command is rehearsed on the CPU alone. Leave out --model and --device.")
    command = parse(args.words, os.environ) if args.words else None
    env = environment(args.plugin, args.vllm, device=args.device, chip=args.chip)
    as_text = args.format == "text"
    if as_text:
        show(f"{env.label}, {'without' if args.no_shims else 'with'} shims, {_WHERE[args.device]}")
    if as_text and env.stack:
        show(f"with {env.stack}")
    results = []
    shims = not args.no_shims
    # A control, or a scenario with another model than its own, says nothing of what a launch would do.
    keeper = Keeper(env) if shims and not (args.model or _skips(command)) else None
    kept = False
    for result in _results(env, (args.scenario or []) if command else names, command, args):
        results.append(result)
        if as_text:
            show("\n     ".join([_describe(result), *_exercised(result)]))
        if keeper:
            kept |= (
                keeper.command(result)
                if isinstance(result, Rehearsed)
                else keeper.scenario(result, args.chip)
            )
    passed = [each.name for each in results if each.passed and shims and not isinstance(each, Rehearsed)]
    refused = _still_refused(env, passed) if passed else None
    if as_text and keeper and kept:
        show(f"The next launch of this code counts these results. They are kept in {keeper.file}")
    if as_text and refused:
        show(f"Note: a launch is still refused. {refused}")
    if not as_text:
        print_json(
            {
                "plugin": env.plugin.version,
                "vllm": env.vllm.version,
                "device": args.device,
                "shims": shims,
                "stack": env.stack and dataclasses.asdict(env.stack),
                "scenarios": [dataclasses.asdict(result) for result in results],
                "refused_at_launch": refused,
                "kept": keeper.file if keeper and kept else None,
            }
        )
    outcomes = {result.result for result in results}
    return 1 if outcomes - {"same", "unproved"} else 2 if "unproved" in outcomes else 0


def _skips(command: Command | None) -> bool:
    return bool(listed("ASCEND_COMPAT_SKIP", command.variables if command else os.environ))


def _results(
    env: Environment, names: Sequence[str], command: Command | None, args: argparse.Namespace
) -> Iterator[Result]:
    shims = not args.no_shims
    if names:
        say(f"Running {', '.join(dict.fromkeys(names))}")
    # Beside a command, the chip is the command's. A scenario that does not run on it takes its own.
    elsewhere = [name for name in names if command and args.chip and args.chip not in feature(name).chips]
    yield from run_scenarios(
        env, [name for name in names if name not in elsewhere], model=args.model, shims=shims
    )
    if elsewhere:
        yield from run_scenarios(environment(args.plugin, args.vllm), elsewhere, shims=shims)
    if command:
        yield _explained(rehearse(env, command, shims=shims, say=say), args)


def _still_refused(env: Environment, passed: list[str]) -> str | None:
    """A scenario runs with everything allowed, so its pass does not show that a launch would go on."""
    pair = assess(identify(env.vllm.package_dir), identify(env.plugin.package_dir))
    verdicts = (admit(pair.limitations, Launch(features=[id])) for id in passed)
    refused = [limitation for verdict in verdicts for limitation in verdict.refused]
    return messages.refusal(pair, refused) if refused else None


def _explained(result: Rehearsed, args: argparse.Namespace) -> Rehearsed:
    if result.result != "fails" or not result.error:
        return result
    with result.log.open("rb") as log:
        answer = explain(log, "the log", args.plugin, args.vllm)
    if not (answer.error and answer.error.message in result.error):  # the log has the references' errors too
        answer = explain(io.BytesIO(result.error.encode()), "the error", args.plugin, args.vllm)
    diagnosis = answer.diagnosis
    known = diagnosis and diagnosis.kind in ("version", "setup")
    return dataclasses.replace(result, cause=" ".join(diagnosis.cause)) if diagnosis and known else result


def _exercised(result: Result) -> Iterator[str]:
    if result.wrong_output and result.calls:
        yield from result.calls.differences[:1]
    if isinstance(result, Rehearsed):
        facts = {
            "cause": result.cause,
            "reference": result.reference,
            "features": ", ".join(result.features),
            "shims": ", ".join(result.shims),
            "it runs on": result.try_instead,
        }
        yield from (f"{title}: {fact}" for title, fact in facts.items() if fact)


def _describe(result: Result) -> str:
    if result.passed:
        return f"PASS {result.name} ({result.seconds:.0f} s): {result.detail}"
    word = "UNPROVED" if result.result == "unproved" else "FAIL"
    return f"{word} {result.name} ({result.seconds:.0f} s): {result.error}\n     full log: {result.log}"
