"""What a launch says about its features, on a real pair. Each test makes up that pair's results."""

import contextlib
import io
import os
from functools import partial

import pytest

from tests.real import harness, pair

on_pair = partial(harness.on_pair, plugin="0.35.0rc1", vllm="0.36.0")


def record(ignored=(), **results):
    """Before vLLM is imported: every feature is `same`, except these, and these subjects are ignored."""
    from ascend_compat.resolve.features import as_id, feature_files
    from ascend_compat.resolve.matrix import Matrix
    from ascend_compat.resolve.results import Break, Record, Results
    from ascend_compat.support.staleness import Changes

    features = dict.fromkeys(feature_files(), Record("same", expected=False))
    features |= {as_id(id): Record(result, "the note", expected=False) for id, result in results.items()}
    made_up = Results(features, open=(), ignored=tuple(Break(each, "nothing reads it") for each in ignored))
    Matrix.results = lambda matrix, plugin, vllm: made_up if vllm == "0.36.0" else Results()
    Changes.since = lambda changes, record: set()  # these results name no code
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
    missing = (
        r"(?s)not proved .* lora .* sleep .*\n    ascend-compat verify .* --scenario lora --scenario sleep$"
    )
    with pytest.raises(UnsupportedError, match=missing):
        said(enable_lora=True, enable_sleep_mode=True)
    os.environ["ASCEND_COMPAT_ALLOW"] = "unproved"
    (warning,) = said(enable_lora=True, enable_sleep_mode=True)
    assert warning.endswith("0.36.0: lora (--enable-lora); sleep (--enable-sleep-mode).")

    refusal = r"\(--pipeline-parallel-size\) gives wrong output.*use vllm-ascend 0.35.0rc1 on vLLM 0.35.0"
    with pytest.raises(UnsupportedError, match=refusal):
        said(pipeline_parallel_size=2)
    os.environ["ASCEND_COMPAT_ALLOW"] = " Pipeline_Parallel, "
    assert "but allowed: pipeline-parallel" in said(pipeline_parallel_size=2)[0]

    os.environ["ASCEND_COMPAT_STRICT"] = "1"
    assert said() == []
    with pytest.raises(UnsupportedError, match=r"not proved .*--enable-lora"):
        said(enable_lora=True)


@on_pair()
def test_a_feature_of_one_request_is_refused_for_that_request_and_the_server_lives():
    from pathlib import Path

    from ascend_compat import Option, RequestField, Route
    from ascend_compat.declare.trial import GREEDY
    from ascend_compat.verify.inside.server import Server

    ignored = [RequestField("min_tokens"), Route("/tokenize"), Option("max_log_len")]
    record(ignored, structured_output="fails", chat="differs")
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
    witness = "ascend_compat.verify.inside.witness.Witness"
    server = Server(Path(), pair.engine_arguments(worker_extension_cls=witness))
    with pytest.raises(RuntimeError, match=r"answered 400.*structured-output"):
        server.generate([{"prompt": "a", "structured_outputs": {"regex": "a+"}, **GREEDY}])
    with pytest.raises(RuntimeError, match=r"answered 400.*chat \(a chat request\) gives wrong output"):
        server.generate([{"messages": [{"role": "user", "content": "a"}], **GREEDY}])
    with pytest.raises(RuntimeError, match=r"answered 400.*min_tokens would be ignored"):
        server.generate([{"prompt": "a", "min_tokens": 2, **GREEDY}])
    with pytest.raises(RuntimeError, match=r"answered 400.*/tokenize would be ignored"):
        server.ask("/tokenize", {"prompt": "a"})
    assert len(server.generate([{"prompt": "a", **GREEDY}])[0]["tokens"]) == 8


@on_pair()
def test_an_ignored_setting_is_refused_when_it_is_set_and_only_then():
    from ascend_compat import Option, UnsupportedError, Variable

    nested = Option("compilation_config.pass_config.fuse_attn_quant")
    record([Option("max_logprobs"), nested, Option("max_log_len"), Variable("VLLM_TRACE_FUNCTION")])
    from vllm.engine.arg_utils import EngineArgs
    from vllm.entrypoints.cli.serve import ServeSubcommand
    from vllm.utils.argparse_utils import FlexibleArgumentParser

    def serve(*flags):
        parser = FlexibleArgumentParser()
        ServeSubcommand().subparser_init(parser.add_subparsers(dest="subparser"))
        parser.parse_args(["serve", pair.tiny_model(), *flags])
        pair.engine_config()

    serve()
    pair.engine_config(max_logprobs=EngineArgs.max_logprobs)
    with pytest.raises(UnsupportedError, match=r"--max-logprobs would be ignored.*Remove --max-logprobs"):
        pair.engine_config(max_logprobs=3)
    with pytest.raises(UnsupportedError, match=r"pass_config.fuse_attn_quant would be ignored"):
        pair.engine_config(compilation_config={"pass_config": {"fuse_attn_quant": True}})
    with pytest.raises(UnsupportedError, match="--max-log-len would be ignored"):
        serve("--max-log-len", "5")
    os.environ["VLLM_TRACE_FUNCTION"] = "1"
    with pytest.raises(UnsupportedError, match="unset VLLM_TRACE_FUNCTION"):
        pair.engine_config()


@on_pair()
def test_each_unproved_way_to_launch_is_refused(tmp_path):
    import json
    import shutil

    from ascend_compat import UnsupportedError

    ids = ("routed_experts", "other_quantization", "weight_offloading", "eagle3", "hybrid_prefix_caching")
    record(**dict.fromkeys(ids, "unproved"))
    quantised = shutil.copytree(pair.tiny_model("w8a8"), tmp_path / "c8")
    description = quantised / "quant_model_description.json"
    description.write_text(json.dumps(json.loads(description.read_text()) | {"kv_cache_type": "C8"}))
    drafter = {"method": "eagle3", "model": pair.tiny_model("eagle"), "num_speculative_tokens": 1}
    launches = (
        {"kind": "qwen3-moe", "enable_return_routed_experts": True},
        {"model": str(quantised), "quantization": "ascend", "dtype": "bfloat16"},
        {"offload_group_size": 2},
        {"speculative_config": drafter},
        {"kind": "hybrid", "dtype": "bfloat16", "max_num_batched_tokens": 512},
    )
    os.environ["ASCEND_COMPAT_ALLOW"] = "unproved"
    for options in launches:  # vLLM inspects each model in a new Python, which lacks the made-up results
        pair.engine_config(**options)
    del os.environ["ASCEND_COMPAT_ALLOW"]
    pair.engine_config("w8a8", quantization="ascend", dtype="bfloat16")
    for id, options in zip(ids, launches, strict=True):
        with pytest.raises(UnsupportedError, match=rf"not proved .* {id.replace('_', '-')} "):
            pair.engine_config(**options)


@on_pair()
@harness.on_pair(plugin="0.15.0rc1", vllm="0.16.0")
def test_every_feature_is_recognised_in_its_own_launch_and_not_in_a_plain_one():
    import json
    from pathlib import Path

    from transformers import CONFIG_MAPPING
    from vllm.config.speculative import SpeculativeConfig, SpeculativeMethod
    from vllm.engine.arg_utils import EngineArgs

    from ascend_compat.doctor.usage import features_of
    from ascend_compat.resolve.features import feature, feature_files, provable
    from ascend_compat.support.recognition import in_config

    def found(config):
        return set(in_config(feature_files(), config))

    def vllm_has(id, engine):
        method = engine.get("speculative_config", {}).get("method", "mtp")
        several_layers = id != "multi-module-mtp" or hasattr(SpeculativeConfig, "use_multi_module_mtp")
        return (
            engine.keys() <= EngineArgs.__dataclass_fields__.keys()
            and method in str(SpeculativeMethod)
            and several_layers
        )

    # These rest on the plugin's defaults, which `features_of` is not given here, or on vLLM's own methods.
    by_default = {"async-scheduling", "compile-cache", "full-graph", "multi-module-mtp", "v2-runner"}
    assert found(pair.engine_config(async_scheduling=False)) - {"v2-runner"} == {"dense", "preemption"}
    disagreements = {}
    for id in provable():
        wanted = feature(id)
        if (wanted.in_use or wanted.in_model) and not (
            wanted.where or wanted.variables or wanted.launcher != "script" or "A2" not in wanted.chips
        ):
            folder = Path(pair.tiny_model(wanted.model))
            model = json.loads((folder / "config.json").read_text())
            if model["model_type"] == "glm_moe_dsa" and "glm_moe_dsa" not in CONFIG_MAPPING:
                continue  # it needs transformers 5
            if not vllm_has(id, wanted.engine):
                continue
            for file in folder.glob("quant_model_description.json"):
                model[file.stem] = json.loads(file.read_text())
            engine = eval(repr(wanted.engine).replace("{models}", os.environ["TINY_MODELS"]))
            half = {"dtype": {"router": "float32", "int8": "bfloat16"}.get(wanted.rounding, wanted.rounding)}
            used = found(pair.engine_config(wanted.model, **{"enforce_eager": False, **half, **engine}))
            assert id in used and not {each for each in used if feature(each).beyond}, (id, used)
            by_doctor = set(features_of(model, {"enable_prefix_caching": True, **half, **engine}))
            disagreements[id] = (by_doctor ^ used) - by_default
    assert {id: each for id, each in disagreements.items() if each} == {}


@harness.on_pair(plugin="0.30.0rc2", vllm="0.32.0")
def test_a_model_that_needs_a_newer_transformers_is_refused_by_name():
    from vllm.model_executor.models import ModelRegistry

    from ascend_compat import UnsupportedError, status

    del os.environ["ASCEND_COMPAT_ALLOW"]
    assert {"AXK1ForCausalLM"} <= set(status().broken)
    with pytest.raises(UnsupportedError, match=r"AXK1ForCausalLM crashes.*transformers.*5\.16\.1"):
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


@harness.on_pair(plugin="0.30.0rc2", vllm="0.32.0")
def test_a_known_break_in_shared_code_ends_in_our_error():
    from ascend_compat import UnsupportedError

    with pair.one_rank():
        from vllm_ascend.worker.model_runner_v1 import NPUModelRunner

        with pytest.raises(UnsupportedError, match=r"known break.*`model`.*on vLLM 0.30.0"):
            NPUModelRunner.load_model(None, model=None)  # as vLLM 0.32.0's weight cache calls it


@harness.on_pair(plugin="0.28.0rc1", vllm="0.29.0")
def test_a_break_in_one_models_file_refuses_that_model_alone():
    from ascend_compat import UnsupportedError

    os.environ["ASCEND_COMPAT_ALLOW"] = "unproved"
    assert pair.engine_config("qwen3", enable_lora=True).lora_config
    with pytest.raises(UnsupportedError, match="Gemma4ForConditionalGeneration does not work"):
        pair.engine_config(hf_overrides={"architectures": ["Gemma4ForConditionalGeneration"]})


@harness.on_pair(plugin="0.23.0.post1", vllm="0.24.0")
def test_a_new_model_that_cannot_run_is_refused_by_name(tmp_path):
    import json

    from ascend_compat import UnsupportedError

    del os.environ["ASCEND_COMPAT_ALLOW"]
    with pytest.raises(UnsupportedError, match=r"MiniMaxM3SparseForCausalLM does not work.*CUDA.*=new-model"):
        pair.engine_config(hf_overrides={"architectures": ["MiniMaxM3SparseForCausalLM"]})
    config = {"architectures": ["HrmTextForCausalLM"], "model_type": "hrm_text"}
    (tmp_path / "config.json").write_text(json.dumps(config))
    with pytest.raises(UnsupportedError, match=r"HrmTextForCausalLM does not work.*later transformers"):
        pair.engine_config(model=str(tmp_path))


@harness.on_pair(plugin="0.30.0rc2", vllm="0.35.0")
def test_a_kind_of_model_is_refused_before_the_plugins_patch_for_it_crashes():
    from ascend_compat import UnsupportedError

    os.environ["ASCEND_COMPAT_ALLOW"] = "dense"  # its device calls differ on this pair
    with pytest.raises(UnsupportedError, match=r"hybrid \(a hybrid or Mamba model\) does not work"):
        pair.engine_config("hybrid")
