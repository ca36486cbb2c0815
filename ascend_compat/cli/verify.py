"""`ascend-compat verify`: run a real pair of releases and compare its output."""

from __future__ import annotations

import argparse
import dataclasses
import io
import os
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import get_args

from ascend_compat.cli import print_json, say, show
from ascend_compat.cli.verify_output import WHERE, Output
from ascend_compat.command.words import exported, split
from ascend_compat.declare.feature import Chip
from ascend_compat.declare.subjects import Launch
from ascend_compat.doctor import beforehand
from ascend_compat.errors import CompatError
from ascend_compat.explain.report import explain
from ascend_compat.matrix.keeping import Keeper, export
from ascend_compat.resolve.features import feature, provable
from ascend_compat.resolve.identify import identify
from ascend_compat.sources import Source, obtain
from ascend_compat.support import messages
from ascend_compat.support.admit import admit
from ascend_compat.support.assessment import Assessment, assess, skipped
from ascend_compat.switches import FOLDER, listed, only_the_folder, shims_folder
from ascend_compat.verify.cards.choice import why_skipped
from ascend_compat.verify.cards.command import run_on_cards
from ascend_compat.verify.environment import Environment, environment
from ascend_compat.verify.rehearsal.command import HUB, Command, parse
from ascend_compat.verify.rehearsal.command_plan import STEP
from ascend_compat.verify.rehearsal.own_model import with_a_copy
from ascend_compat.verify.rehearsal.run import Rehearsed, rehearse
from ascend_compat.verify.result import Result
from ascend_compat.verify.scenarios import run_scenarios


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
        choices=list(WHERE),
        default="cpu",
        help="cpu builds an environment around a stand-in for torch_npu; npu uses this Python (default: cpu)",
    )
    parser.add_argument(
        "--chip",
        type=str.upper,
        choices=get_args(Chip),
        help="the chip that the stand-in plays (default: A2, or the chip that a scenario needs)",
    )
    parser.add_argument(
        "--export",
        metavar="CLONE",
        help="run nothing, and add your cards' results to a clone of ascend-compat",
    )
    parser.add_argument(
        "--no-shims", action="store_true", help="the control: no shims but those in ASCEND_COMPAT_SHIMS"
    )
    parser.add_argument("--format", choices=["text", "json"], default="text")
    parser.add_argument(
        "words",
        nargs="*",
        metavar="-- vllm serve MODEL FLAGS",
        help="rehearse this command, scaled down; with --device npu, run it and compare it with its baseline",
    )


def run(args: argparse.Namespace) -> int:
    _check_options(args)
    if args.export is not None:
        return _export(args)
    given = split(args.words).variables if args.words else {}
    ours = {
        name: each
        for name, each in given.items()
        if args.device == "npu" or HUB.match(name) or name == FOLDER
    }
    with exported(ours), exported(only_the_folder() if args.no_shims and shims_folder() else {}):
        return _verify(args, parse(args.words, os.environ) if args.words else None)


def _check_options(args: argparse.Namespace) -> None:
    if args.chip and args.device != "cpu":
        raise CompatError(
            "--chip chooses the chip that the CPU stand-in plays. Leave it out with --device npu."
        )
    if args.words and args.model:
        raise CompatError("the command names its model. Leave out --model.")
    if args.export is not None and (args.words or args.scenario or args.model):
        raise CompatError("--export runs nothing. Run verify first, and then export its results.")


def _export(args: argparse.Namespace) -> int:
    plugin, vllm = obtain(args.plugin, "vllm_ascend"), obtain(args.vllm, "vllm")
    file, count = export(assess(identify(vllm.package_dir), identify(plugin.package_dir)), Path(args.export))
    if args.format == "json":
        print_json({"file": file, "records": count})
    else:
        show(
            f"Wrote {count} results from real cards to {file}. Read the diff, and send it as a pull request."
        )
    return 0


def _verify(args: argparse.Namespace, command: Command | None) -> int:
    output = Output(args.format == "text", args.device, shims=not args.no_shims)
    if command and args.device == "cpu":  # this takes a second, where a new environment takes minutes
        plugin, vllm = obtain(args.plugin, "vllm_ascend"), obtain(args.vllm, "vllm")
        if refused := _refused_beforehand(command, plugin, vllm, args.chip):
            output.start(plugin, vllm)
            output.add(refused)
            return output.end()
    env = environment(args.plugin, args.vllm, device=args.device, chip=args.chip)
    output.start(env.plugin, env.vllm, env)
    # A control, or a scenario with another model than its own, says nothing of what a launch would do.
    keeper = Keeper(env) if output.shims and not (args.model or _skips(command)) else None
    names = _scenarios(args, env, output, has_a_command=bool(command))
    for result in _results(env, names, command, args):
        if result.lacks_a_baseline:
            output.skip(result.name, str(result.error), was_asked=bool(args.scenario))
            continue
        output.add(result)
        if keeper and (
            keeper.command(result) if isinstance(result, Rehearsed) else keeper.scenario(result, args.chip)
        ):
            output.kept = keeper.file
    passed = [each.name for each in output.results if each.passed and not isinstance(each, Rehearsed)]
    return output.end(_still_refused(env, passed) if passed and output.shims else None)


def _scenarios(args: argparse.Namespace, env: Environment, output: Output, has_a_command: bool) -> list[str]:
    """Return those to run. What this machine's cards cannot run is reported as skipped."""
    if args.scenario or has_a_command:
        names = list(dict.fromkeys(args.scenario or ()))
    elif args.model:
        names = ["dense", "sampled", "serve"]
    else:
        names = [name for name in provable() if name != "ray"]  # it needs rights that a container may lack
        names = [name for name in names if not args.chip or args.chip in feature(name).chips]
    if env.machine:
        natively = {} if args.scenario else _pair_of(env).native_results.features
        for name in names:
            if reason := why_skipped(name, env.machine, natively.get(name)):
                output.skip(name, reason, was_asked=bool(args.scenario))
    return [name for name in names if name not in output.skipped]


def _refused_beforehand(command: Command, plugin: Source, vllm: Source, chip: str | None) -> Rehearsed | None:
    reason = beforehand.refusal(
        command.arguments, identify(vllm.package_dir), identify(plugin.package_dir), chip
    )
    return Rehearsed(STEP, False, reason, Path(os.devnull), 0, result="refused") if reason else None


def _skips(command: Command | None) -> bool:
    return bool(listed("ASCEND_COMPAT_SKIP", command.variables if command else os.environ))


def _results(
    env: Environment, names: Sequence[str], command: Command | None, args: argparse.Namespace
) -> Iterator[Result]:
    shims = not args.no_shims or bool(shims_folder())
    if names:
        say(f"Running {', '.join(dict.fromkeys(names))}")
    # Beside a command, the chip is the command's. A scenario that does not run on it takes its own.
    elsewhere = [name for name in names if command and args.chip and args.chip not in feature(name).chips]
    yield from run_scenarios(
        env, [name for name in names if name not in elsewhere], model=args.model, shims=shims
    )
    if elsewhere:
        yield from run_scenarios(environment(args.plugin, args.vllm), elsewhere, shims=shims)
    if command and env.machine:
        refused = _refused_beforehand(command, env.plugin, env.vllm, env.chip)
        yield refused or _explained(run_on_cards(env, command, shims=shims, say=say), args)
    elif command:
        yield _explained(_rehearsed(env, command, shims), args)


def _rehearsed(env: Environment, command: Command, shims: bool) -> Rehearsed:
    with tempfile.TemporaryDirectory(prefix="ascend-compat-") as folder:
        copied = with_a_copy(env, command, folder, shims=shims)
        try:
            refused = _refused_beforehand(
                copied, env.plugin, env.vllm, env.chip
            )  # a hub's model is known now
            return refused or rehearse(env, copied, shims=shims, say=say)
        except CompatError as error:
            raise CompatError(str(error).replace(folder, "the model")) from None


def _pair_of(env: Environment) -> Assessment:
    return assess(identify(env.vllm.package_dir), identify(env.plugin.package_dir), skip=skipped())


def _still_refused(env: Environment, passed: list[str]) -> str | None:
    """A scenario runs with everything allowed, so its pass does not show that a launch would go on."""
    pair = _pair_of(env)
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
