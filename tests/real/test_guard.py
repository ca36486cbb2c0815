"""What a launch says about its features, on a real pair. Each test makes up that pair's results."""

import contextlib
import io
import os
from functools import partial

import pytest

from tests.real import harness, pair

on_pair = partial(harness.on_pair, plugin="0.35.0rc1", vllm="0.36.0")


def record(**results):
    """Before vLLM is imported: every feature is `same`, except these."""
    from ascend_compat.resolve.features import as_id, feature_files
    from ascend_compat.resolve.matrix import Matrix
    from ascend_compat.resolve.results import Record, Results

    features = dict.fromkeys(feature_files(), Record("same", expected=False))
    features |= {as_id(id): Record(result, "the note", expected=False) for id, result in results.items()}
    Matrix.results = lambda *pair: Results(features, open={})
    del os.environ["ASCEND_COMPAT_ALLOW"]


def said(**options):
    with contextlib.redirect_stderr(io.StringIO()) as output:
        pair.engine_config(**options)
    return [line for line in output.getvalue().splitlines() if line.startswith("ascend_compat:")]


@on_pair()
def test_a_launch_speaks_only_of_the_features_that_it_uses():
    from ascend_compat import UnsupportedError

    record(pipeline_parallel="differs", lora="unproved", sleep="unproved", eagle="unproved")
    (line,) = said()
    assert "bridged by" in line
    (warning,) = said(enable_lora=True, enable_sleep_mode=True)
    assert warning.endswith("0.36.0: lora (--enable-lora); sleep (--enable-sleep-mode).")

    refusal = r"\(--pipeline-parallel-size\) gives wrong output.*use vllm-ascend 0.35.0rc1 on vLLM 0.35.0"
    with pytest.raises(UnsupportedError, match=refusal):
        said(pipeline_parallel_size=2)
    os.environ["ASCEND_COMPAT_ALLOW"] = " Pipeline_Parallel, "
    assert "but allowed: pipeline-parallel" in said(pipeline_parallel_size=2)[0]

    os.environ["ASCEND_COMPAT_STRICT"] = "1"
    assert said() == []
    with pytest.raises(UnsupportedError, match=r"--enable-lora.*ASCEND_COMPAT_STRICT"):
        said(enable_lora=True)


@on_pair()
def test_a_feature_of_one_request_is_refused_for_that_request_and_the_server_lives():
    from pathlib import Path

    from ascend_compat.declare.trial import GREEDY
    from ascend_compat.verify.inside.server import Server

    record(structured_output="fails", chat="differs")
    import multiprocessing
    import subprocess
    import sys

    from vllm.entrypoints.cli.main import main

    def fork(command, **options):  # a new Python would not have the results that were made up
        sys.argv = command[command.index("vllm") :]
        os.environ["VLLM_ENABLE_V1_MULTIPROCESSING"] = "1"
        os.environ["VLLM_WORKER_MULTIPROC_METHOD"] = "fork"
        subprocess.Popen = start
        process = multiprocessing.get_context("fork").Process(target=main)
        process.start()
        process.poll, process.returncode = lambda: process.exitcode, None
        return process

    start, subprocess.Popen = subprocess.Popen, fork
    server = Server(Path(), pair.engine_arguments())
    with pytest.raises(RuntimeError, match=r"answered 400.*structured-output"):
        server.generate([{"prompt": "a", "structured_outputs": {"regex": "a+"}, **GREEDY}])
    with pytest.raises(RuntimeError, match=r"answered 400.*chat \(a chat request\) gives wrong output"):
        server.generate([{"messages": [{"role": "user", "content": "a"}], **GREEDY}])
    assert len(server.generate([{"prompt": "a", **GREEDY}])[0]["tokens"]) == 8


@on_pair()
@harness.on_pair(plugin="0.15.0rc1", vllm="0.16.0")
def test_every_feature_is_recognised_in_its_own_launch_and_not_in_a_plain_one():
    from ascend_compat.declare.feature import recognises
    from ascend_compat.resolve.features import feature, feature_files, provable

    def found(config):
        return {id for id in feature_files() if recognises(feature(id).in_use, config)}

    assert found(pair.engine_config(async_scheduling=False)) - {"v2-runner"} == {"dense", "preemption"}
    for id in provable():
        wanted = feature(id)
        if wanted.in_use and not (wanted.where or wanted.variables or wanted.launcher != "script"):
            engine = eval(repr(wanted.engine).replace("{models}", os.environ["TINY_MODELS"]))
            half = {"dtype": "bfloat16"} if wanted.rounding in ("int8", "bfloat16") else {}
            used = found(pair.engine_config(wanted.model, **{"enforce_eager": False, **half, **engine}))
            assert id in used and not {each for each in used if feature(each).beyond}, (id, used)


@harness.on_pair(plugin="0.30.0rc2", vllm="0.32.0")
def test_a_model_that_needs_a_newer_transformers_is_refused_by_name():
    from vllm.model_executor.models import ModelRegistry

    from ascend_compat import UnsupportedError, status

    assert {"AXK1ForCausalLM"} <= set(status().broken)
    with pytest.raises(UnsupportedError, match=r"AXK1ForCausalLM cannot be loaded.*transformers.*5\.16\.1"):
        ModelRegistry._try_inspect_model_cls("AXK1ForCausalLM")


@pytest.mark.real
@pytest.mark.parametrize(("plugin", "vllm"), [("0.10.2rc1", "0.11.0"), ("0.11.0", "0.12.0")])
def test_a_pair_on_which_no_engine_starts_is_refused_with_pairs_that_work(plugin, vllm):
    import subprocess

    from ascend_compat.verify.environment import environment

    env = environment(plugin, vllm)
    command = [env.python, "-c", "import ascend_compat, vllm"]
    done = subprocess.run(command, env=env.variables, cwd=env.folder, capture_output=True, text=True)
    assert (
        "is unsupported" in done.stderr and f"Nearest working pairs: vllm-ascend {plugin} on" in done.stderr
    )


@harness.on_pair(plugin="0.30.0rc2", vllm="0.33.0")
def test_a_known_break_in_shared_code_ends_in_our_error():
    from ascend_compat import UnsupportedError

    with pair.one_rank():
        from vllm_ascend.models.kimi_k3 import AscendKimiLinearModel

        with pytest.raises(UnsupportedError, match=r"known break.*`step`.*use vLLM 0.30.0"):
            AscendKimiLinearModel.forward(None, None, None, None, None, "step")  # as vLLM 0.33.0 calls it


@harness.on_pair(plugin="0.23.0.post1", vllm="0.24.0")
def test_a_new_model_that_cannot_run_is_refused_by_name(tmp_path):
    import json

    from ascend_compat import UnsupportedError

    del os.environ["ASCEND_COMPAT_ALLOW"]
    with pytest.raises(UnsupportedError, match=r"MiniMaxM3SparseForCausalLM does not work.*CUDA.*=new-model"):
        pair.engine_config(hf_overrides={"architectures": ["MiniMaxM3SparseForCausalLM"]})
    config = {"architectures": ["HrmTextForCausalLM"], "model_type": "hrm_text"}
    (tmp_path / "config.json").write_text(json.dumps(config))
    with pytest.raises(UnsupportedError, match=r"HrmTextForCausalLM cannot be loaded.*later transformers"):
        pair.engine_config(model=str(tmp_path))


@harness.on_pair(plugin="0.30.0rc2", vllm="0.35.0")
def test_a_kind_of_model_is_refused_before_the_plugins_patch_for_it_crashes():
    from ascend_compat import UnsupportedError

    del os.environ["ASCEND_COMPAT_ALLOW"]
    with pytest.raises(UnsupportedError, match=r"hybrid \(a hybrid or Mamba model\) cannot be bridged"):
        pair.engine_config("hybrid")
