"""Answers from the index that ships, which holds the real releases' names."""

import random

import pytest

from ascend_compat import Moved, Shim, cli
from ascend_compat.explain import machine
from ascend_compat.explain.lookup import bits, presence
from ascend_compat.resolve.loading import Entry
from ascend_compat.resolve.matrix import load_matrix
from ascend_compat.sources import names as index_module
from ascend_compat.sources.names import load_index
from tests.explain.logs import ATTENTION, traceback

PLUGIN, VLLM = "vllm_ascend.worker.model_runner_v1", "vllm.v1.engine.core"


def test_the_index_is_small_and_has_every_release():
    assert index_module.FILE.stat().st_size < 3_000_000
    matrix, releases = load_matrix(), load_index().releases
    stale = "run `python tools/build_index.py`"
    assert (set(releases["vllm"]), set(releases["vllm_ascend"])) == (set(matrix.vllm), set(matrix.plugins)), (
        stale
    )


def test_a_move_with_a_shim(explain):
    answer = explain(ATTENTION, "0.14.0rc1", "0.16.0")
    assert (answer["kind"], answer["changed_in"]) == ("version", "0.16.0")
    assert answer["now"] == ["vllm.model_executor.layers.attention.mla_attention.MLAAttention"]
    assert (answer["shim"], answer["fixed_in"]) == ("attention-layer-moved", "0.16.0rc1")
    assert "ascend-compat run" in answer["fixes"][0]["fix"]


@pytest.mark.parametrize(
    ("error", "raised_in", "changed_in", "said"),
    [
        ("No module named 'vllm.lora.models'", "verl.x", "0.13.0", "vllm.lora.lora_model"),
        (
            "cannot import name 'GuidedDecodingParams' from 'vllm.sampling_params'",
            "trl.x",
            "0.12.0",
            "removed",
        ),
        ("cannot import name 'CompilationLevel' from 'vllm.config'", PLUGIN, "0.11.1", "CompilationMode"),
        ("module 'vllm.envs' has no attribute 'VLLM_USE_V1'", PLUGIN, "0.11.1", "removed"),
        ("'VllmConfig' object has no attribute 'decoding_config'", PLUGIN, "0.11.0", "removed"),
        (
            "'AscendSharedFusedMoE' object has no attribute '_routed_input_transform'",
            VLLM,
            "0.16.0",
            "never sets",
        ),
        ("BlockPool.free_blocks() got an unexpected keyword argument 'prepend'", PLUGIN, "0.24.0", "removed"),
        ("EngineArgs.__init__() got an unexpected keyword argument 'task'", "verl.x", "0.13.0", "removed"),
        (
            "NPUModelRunner._dummy_run() got an unexpected keyword argument 'num_active_loras'",
            VLLM,
            "0.16.0",
            "added",
        ),
        (
            "MyScheduler.__init__() got an unexpected keyword argument 'hash_block_size'",
            VLLM,
            "0.20.0",
            "added",
        ),
        (
            "WorkerProc.__init__() missing 1 required positional argument: 'is_driver_worker'",
            PLUGIN,
            "0.15.0",
            "require",
        ),
        (
            "NPUPlatform.get_attn_backend_cls() takes 8 positional arguments but 9 were given",
            VLLM,
            "0.10.1",
            "has_sink",
        ),
        (
            "Can't instantiate abstract class AscendMLAImpl with abstract methods forward_mha, forward_mqa",
            VLLM,
            "0.16.0",
            "abstract",
        ),
        (
            "instantiate abstract class MyImpl without an implementation for abstract method 'forward_mha'",
            VLLM,
            "0.16.0",
            "abstract",
        ),
    ],
)
def test_each_kind_of_change_without_knowing_the_versions(explain, error, raised_in, changed_in, said):
    answer = explain(traceback(f"SomeError: {error}", raised_in))
    assert (answer["kind"], answer["changed_in"]) == ("version", changed_in)
    assert said in answer["cause"]


def test_any_name_that_came_or_went(explain):
    index, chance, tried = load_index(), random.Random(0), 0
    for module in chance.sample(index.modules_under("vllm"), 60):
        alive = presence(index, module)
        names = sorted({row.name for row in index.module(module) if row.name.isidentifier()})
        for name in [name for name in names if presence(index, module, name) != alive][:1]:
            lacking = index.names("vllm", chance.choice(bits(alive & ~presence(index, module, name))))[0]
            answer = explain(f"ImportError: cannot import name '{name}' from '{module}'", vllm=lacking)
            at = index.bit("vllm", answer["changed_in"])
            assert (presence(index, module, name) & (at | at >> 1)).bit_count() == 1, (module, name)
            tried += 1
    assert tried > 10


def test_coverage_follows_the_catalogue(explain, monkeypatch):
    error, shims = "No module named 'vllm.lora.models'", []
    monkeypatch.setattr(machine, "load_catalogue", lambda wanted: shims)
    assert explain(error)["shim"] is None
    shims.append(Entry("new", Shim(since="0.13.0", actions=[Moved("vllm.lora.models", to="vllm.lora.x")])))
    assert explain(error)["shim"] == "new"


@pytest.mark.parametrize(
    "error",
    [
        "torch.OutOfMemoryError: NPU out of memory",
        "ModuleNotFoundError: No module named 'pandas'",
        "TypeError: _jit_script() got an unexpected keyword argument 'backend'",
        "AttributeError: 'NoneType' object has no attribute 'shape'",
        "AttributeError: 'NPUWorker' object has no attribute 'model_runner'",
        "AttributeError: 'NPUModelRunner' object has no attribute 'mm_budget'",
        "TypeError: SamplingParams.__init__() got an unexpected keyword argument 'temprature'",
    ],
)
def test_what_is_not_about_versions_is_not_guessed_at(explain, error):
    answer = explain(traceback(error, VLLM))
    assert (answer["kind"], answer["changed_in"], answer["fixes"]) == ("other", None, [])


@pytest.mark.parametrize(
    "error", ["No module named 'vllm.no_such_thing'", "RuntimeError: Engine core initialization failed."]
)
def test_what_cannot_be_told(explain, error):
    assert explain(error)["kind"] == "unknown"


def test_a_name_that_the_stated_release_has(explain):
    assert "But vLLM 0.15.0 has vllm.attention.layer" in explain(ATTENTION, vllm="v0.15.0")["cause"]


def test_versions_come_from_the_log_unless_options_give_them(explain):
    log = f"vllm         0.1.dev1+g89a77b108\nvllm_ascend  0.14.0rc1  /srv/plugin\n{ATTENTION}"
    assert "vllm-ascend 0.14.0rc1 on vLLM 0.14.1" in str(explain(log)["fixes"])
    assert explain(log, plugin="0.13.0")["plugin"] == "0.13.0"


@pytest.mark.parametrize("options", [["--vllm", "no such thing"], ["--plugin", ""], ["missing.log"], ["."]])
def test_bad_options(tmp_path, monkeypatch, capsys, options):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "log").write_text(ATTENTION)
    assert cli.main(["explain", *options, *["log"] * (len(options) - 1)]) == 2
    assert capsys.readouterr().err.startswith("ascend-compat: error: ")


def test_text_cannot_drive_the_terminal(tmp_path, capsys):
    (tmp_path / "log").write_text(
        "ValueError: \x1b]0;title\x07 and more text to keep this a text file" + " " * 50
    )
    assert cli.main(["explain", str(tmp_path / "log")]) == 1
    assert "\x1b" not in capsys.readouterr().out


def test_a_stale_variable_is_named_whatever_the_error(explain):
    log = "设置了VLLM_VERSION=0.21.0\nINFO vLLM API server version 0.24.0\n" + traceback(
        "KeyError: 3", PLUGIN
    )
    answer = explain(log)
    assert (answer["kind"], answer["fixes"][0]["fix"]) == ("other", "unset VLLM_VERSION")


@pytest.mark.parametrize(
    ("packages", "kind"), [("vllm-ascend==0.13.0 and vllm", "setup"), ("a and b", "other")]
)
def test_only_a_conflict_between_the_two_is_blamed_on_their_torch_pins(explain, packages, kind):
    log = f"ERROR: Cannot install {packages} because these have conflicting dependencies.\n"
    assert explain(f"{log}ERROR: ResolutionImpossible: for help visit")["kind"] == kind


@pytest.mark.parametrize("raised_in", [None, "trl.extras"])
def test_a_librarys_import_on_a_native_pair_is_not_blamed_on_a_gate(explain, raised_in):
    error = "ImportError: cannot import name 'GuidedDecodingParams' from 'vllm.sampling_params'"
    answer = explain(traceback(error, raised_in) if raised_in else error, "0.18.0", "0.18.0")
    assert answer["changed_in"] == "0.12.0" and "StructuredOutputsParams" in answer["cause"]
    assert "VLLM_VERSION" not in answer["cause"] and answer["shim"] is None


@pytest.mark.parametrize(
    ("plugin", "vllm", "advised"),
    [("0.14.0rc1", "0.16.0", True), ("0.14.0rc1", "0.30.0", False), (None, None, False)],
)
def test_shims_are_advised_only_where_the_pair_starts(explain, plugin, vllm, advised):
    assert ("ascend-compat run" in str(explain(ATTENTION, plugin, vllm)["fixes"])) == advised
