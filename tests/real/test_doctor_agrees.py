"""`doctor` and a real launch, as far as its config, give the same verdict on generated commands."""

import collections
import contextlib
import gc
import io
import json
import multiprocessing
import os

import pytest

from tests.real import pair
from tests.real.commands import commands
from tests.real.harness import on_pair

COUNT = 125  # for each seed
_BY_DOCTOR = {
    "command-rejected": "rejected",
    "flag-missing": "rejected",
    "feature-broken": "refused",
    "model-broken": "refused",
    "unproved": "refused",
    "quantisation-missing": "stopped later",
    "command-misfit": "stopped later",
    "known-problem": "stopped later",
}


def by_doctor(words):
    from ascend_compat import cli

    with contextlib.redirect_stdout(io.StringIO()) as output:
        if cli.main(["doctor", "--format", "json", "--", "vllm", "serve", *words]) == 2:
            return "rejected"
    codes = [problem["code"] for problem in json.loads(output.getvalue())["problems"]]
    return next((_BY_DOCTOR[code] for code in codes if code in _BY_DOCTOR), "accepted")


def real_parser():
    from vllm.entrypoints.cli.serve import cmd_init
    from vllm.utils.argparse_utils import FlexibleArgumentParser

    top, (command,) = FlexibleArgumentParser(), cmd_init()
    return top, command, command.subparser_init(top.add_subparsers(dest="subparser"))


def by_the_launch(top, command, words):
    from vllm.engine.arg_utils import AsyncEngineArgs

    from ascend_compat import UnsupportedError

    try:
        arguments = top.parse_args(["serve", *words])
        command.validate(arguments)
    except (SystemExit, Exception) as error:
        return "rejected", repr(error)
    if not arguments.model_tag and "--config" not in words:  # a flag has taken the model for its value
        return "rejected", "no model"
    arguments.model = arguments.model_tag or arguments.model
    try:
        AsyncEngineArgs.from_cli_args(arguments).create_engine_config()
    except UnsupportedError as error:
        return "refused", str(error)
    except Exception as error:
        return "stopped later", repr(error)
    return "accepted", ""


def in_a_fork(function, *arguments):
    """Making a config leaves state behind, in the plugin and in the environment."""
    fork = multiprocessing.get_context("fork")
    ours, theirs = fork.Pipe()

    def run():
        os.dup2(os.open(os.devnull, os.O_WRONLY), 2)
        theirs.send(function(*arguments))

    process = fork.Process(target=run)
    process.start()
    theirs.close()
    answer = ours.recv()
    process.join()
    return answer


@pytest.mark.parametrize("seed", range(4))
@on_pair(plugin="0.23.0.post1", vllm="0.24.0")
def test_on_vllm_0_24(tmp_path, seed):
    agree(tmp_path, seed)


@pytest.mark.parametrize("seed", range(4, 8))
@on_pair(plugin="0.30.0rc2", vllm="0.31.0")
def test_on_vllm_0_31(tmp_path, seed):
    agree(tmp_path, seed)


@pytest.mark.parametrize("seed", range(8, 12))
@on_pair(plugin="0.35.0rc1", vllm="0.36.0")
def test_on_vllm_0_36(tmp_path, seed):
    agree(tmp_path, seed)


def agree(tmp_path, seed):
    os.environ["HF_HUB_OFFLINE"] = "1"
    models = [pair.tiny_model(kind) for kind in ("dense", "qwen3", "qwen3-moe", "moe")]
    for kind in ("dense", "qwen3", "qwen3-moe", "moe"):  # vLLM then has each model in its cache
        in_a_fork(lambda kind=kind: bool(pair.engine_config(kind)))
    del os.environ["ASCEND_COMPAT_ALLOW"]
    top, command, parser = real_parser()
    by_doctor([models[0]])
    gc.freeze()  # or each fork copies every page as it collects
    counts, disagreements = collections.Counter(), []
    for words in commands(parser, models, tmp_path, COUNT, seed):
        (launch, why), doctor = in_a_fork(by_the_launch, top, command, words), in_a_fork(by_doctor, words)
        counts[launch, doctor] += 1
        print(launch, doctor, words, why[:300], sep=" | ")
        # vLLM's checks across several values come after its parser, and may stop it before our guard has
        # spoken. Then the two must only agree that the parser takes the command.
        checks_a_drafter = "speculative" in why.lower()
        parsed_alike = launch == "stopped later" and (doctor != "rejected" or checks_a_drafter)
        if launch != doctor and not parsed_alike:
            disagreements.append(f"{words}: the launch is {launch} ({why[:300]}), and doctor says {doctor}")
    assert not disagreements, "\n".join([str(dict(counts)), *disagreements])
    assert min(counts[each, each] for each in ("accepted", "refused", "rejected")) > 0, counts
