"""`doctor` with a model, a chip or a command. The toys are taken for real releases, with their results."""

import contextlib

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from ascend_compat import cli
from ascend_compat.doctor.installed import Installed
from ascend_compat.doctor.question import ask
from ascend_compat.errors import CompatError

LLAMA = {"architectures": ["LlamaForCausalLM"], "model_type": "llama"}
QWEN35 = {"architectures": ["Qwen3_5MoeForConditionalGeneration"], "model_type": "qwen3_5_moe"}


def test_a_command_that_runs_names_its_features_and_the_way_to_turn_shims_on(machine, model):
    flags = ["-tp", "4", "--speculative_config.method=eagle", "--enable-lora", "--no-enable-prefix-caching"]
    report = machine.released("0.24.0", "0.23.0.post1").report("--", "vllm", "serve", model(LLAMA), *flags)
    by_default = ("async-scheduling", "compile-cache", "full-graph", "graph", "preemption")
    used = ("dense", "eagle", "lora", "parallel", "serve", *by_default)
    assert (report["problems"], report["features"]) == ([], dict.fromkeys(used, "same"))
    assert "ascend-compat run -- vllm serve '" in report["answer"]


def test_a_model_that_the_next_pair_has_moves_both(machine, model):
    problem = machine.released("0.13.0", "0.13.0").problem("model-missing", "--model", model(QWEN35))
    assert "arrives in 0.17.0" in problem["message"] and "vllm-ascend==0.17.0rc1" in problem["fix"]


def test_a_model_that_is_proved_with_shims_moves_only_vllm(machine):
    problem = machine.released("0.30.0", "0.30.0rc2").problem(
        "model-missing", "--model", "DomynEdgeForCausalLM"
    )
    assert "only vLLM: vllm-ascend 0.30.0rc2 on vLLM 0.33.0, with shims on" in problem["message"]
    assert "CANN" not in problem["fix"]


def test_a_model_that_needs_cuda_is_not_promised(machine):
    machine.released("0.24.0", "0.23.0.post1")
    assert "CUDA" in machine.problem("model-broken", "--model", "MiniMaxM3SparseForCausalLM")["message"]


def test_nor_is_it_on_a_native_pair(machine):
    report = machine.released("0.35.0", "0.35.0rc1").report("--model", "MistralLarge4ForCausalLM")
    assert "CUDA" in report["notes"][0] and report["answer"].startswith("Not all")


def test_a_broken_feature_leads_to_a_pair_that_has_it(machine, model):
    words = [
        "--",
        "vllm",
        "serve",
        model(LLAMA),
        "--additional-config",
        '{"recompute_scheduler_enable": true}',
    ]
    problem = machine.released("0.26.0", "0.23.0.post1").problem("feature-broken", *words)
    assert "only vLLM: vllm-ascend 0.23.0.post1 on vLLM 0.23.0." in problem["message"]


def test_a_model_that_a_shim_cannot_bridge_is_a_no_and_another_model_hears_nothing_of_it(machine):
    machine.released("0.33.0", "0.30.0rc2")
    assert "Step 3.5" in machine.problem("model-broken", "--model", "Step3p5ForCausalLM")["message"]
    code, out = machine.run("--model", "LlamaForCausalLM")
    assert code == 0 and "Step 3.5" not in out and "broken" not in out.lower()


def test_an_option_is_refused_only_with_the_value_that_is_broken(machine, model):
    machine.released("0.33.0", "0.30.0rc2")
    words = ["--", "vllm", "serve", model(LLAMA), "--speculative-config"]
    problems = machine.report(*words, '{"method": "ngram"}')["problems"]
    assert "feature-broken" not in {problem["code"] for problem in problems}
    fly = '{"method": "ngram", "rejection_sample_method": "fly"}'
    assert "rejection_sample_method fly" in machine.problem("feature-broken", *words, fly)["message"]


def test_a_transformers_that_is_too_old_for_the_model_is_all_that_moves(machine, model):
    machine.released("0.11.0", "0.11.0").metadata("transformers", "4.56.2")
    config = {"architectures": ["Qwen3VLForConditionalGeneration"], "model_type": "qwen3_vl"}
    assert ">=4.57" in machine.problem("transformers-mismatch", "--model", model(config))["fix"]


@pytest.mark.parametrize(
    ("flags", "said"),
    [
        (["--master-addr", "192.0.2.1"], "no --master-addr: it arrives in 0.11.1"),
        (["--tensor-paralel-size=2"], "Did you mean --tensor-parallel-size?"),
        (["--tool-call-parser", "deepseek_v4"], "no tool parser deepseek_v4"),
    ],
)
def test_a_flag_that_this_vllm_lacks(machine, model, flags, said):
    machine.released("0.11.0", "0.11.0")
    assert said in machine.problem("flag-missing", "--", "vllm", "serve", model(LLAMA), *flags)["message"]


def test_with_nothing_installed_the_recipe_is_whole(machine, model):
    fix = machine.problem("not-installed", "--model", model(QWEN35), "--chip", "Atlas 300I Duo")["fix"]
    assert "CANN 9.1.0" in fix and "vllm==0.23.0" in fix and "SOC_VERSION=ascend310p1" in fix
    assert fix.endswith("uninstall -y triton triton-ascend")


def test_a_chip_that_the_plugin_does_not_know(machine):
    assert (
        "vllm-ascend@v0.21.0rc1"
        in machine.released("0.18.0", "0.18.0").problem("chip-missing", "--chip", "a5")["fix"]
    )


def test_what_is_not_proved_is_a_problem_until_it_is_allowed(machine, model, monkeypatch):
    words = ["--", "vllm", "serve", model(LLAMA), "--load-format", "rfork"]
    machine.released("0.24.0", "0.23.0.post1")
    assert "ASCEND_COMPAT_ALLOW=rfork" in machine.problem("unproved", *words)["message"]
    monkeypatch.setenv("ASCEND_COMPAT_ALLOW", "unproved")
    assert machine.report(*words)["problems"] == []


def test_the_fix_for_a_missing_proof_is_the_command_that_gives_it(machine, model):
    machine.released("0.30.0", "0.29.0rc1")
    fix = machine.problem("unproved", "--", "vllm", "serve", model(LLAMA), "--enable-sleep-mode")["fix"]
    assert fix.startswith("ascend-compat verify --plugin 0.29.0rc1 --vllm 0.30.0 --scenario ")


@pytest.mark.parametrize(
    ("options", "said"),
    [
        (["--chip", "H100"], "no chip 'H100'"),
        (["--model", "./absent"], "cannot read absent"),
        (["--model", ""], "cannot read"),
        (["--model", "."], "config.json"),
        (["--model", "a", "--", "vllm", "serve", "b"], "Leave out --model"),
        (["--", "vllm", "serve", "--port", "1"], "names no model"),
        (["--", "vllm", "serve", "--config", "absent.yaml"], "cannot be read"),
    ],
)
def test_a_mistake(machine, capsys, options, said):
    assert cli.main(["doctor", *options]) == 2
    assert said in capsys.readouterr().err


@pytest.mark.parametrize(
    ("more", "place"),
    [
        ({"text_config": 1}, "$.text_config"),
        ({"quantization_config": []}, "$.quantization_config"),
        ({"auto_map": 3}, "$.auto_map"),
        ({"model_type": []}, "$.model_type"),
        ({"layer_types": 5}, "$.layer_types"),
        ({"thinker_config": "x"}, "$.thinker_config"),
        ({"thinker_config": {"text_config": {"layer_types": 5}}}, "$.thinker_config.text_config.layer_types"),
    ],
)
def test_a_malformed_config_is_refused_with_the_key(machine, model, capsys, more, place):
    assert cli.main(["doctor", "--model", model(LLAMA | more)]) == 2
    assert place in capsys.readouterr().err


@pytest.mark.parametrize("depth", [100, 900, 5000])
def test_deep_json_is_refused_in_a_config_and_in_a_flag(machine, model, capsys, depth):
    deep = '{"text_config":' * depth + "{}" + "}" * depth
    assert cli.main(["doctor", "--", "vllm", "serve", model(LLAMA), "--additional-config", deep]) == 2
    assert cli.main(["doctor", "--model", str(machine.write(machine.root / "config.json", deep))]) == 2
    assert capsys.readouterr().err.count("is nested") == 2


def test_a_weights_file_is_refused_without_being_read_whole(machine, capsys):
    with (weights := machine.root / "model.safetensors").open("wb") as file:
        file.write(b'\x88\x01\0\0\0\0\0\0{"__metadata__"')
        file.truncate(1 << 40)  # sparse, and more than any memory
    assert cli.main(["doctor", "--model", str(weights)]) == 2
    assert "Name the model's folder" in capsys.readouterr().err


_NAMES = "architectures model_type text_config llm_config vision_config layer_types quantization_config"
_NAMES += " quant_method config_groups weights num_bits sliding_window num_experts auto_map index_topk self"
_KEYS = st.sampled_from(_NAMES.split())
_JSON = st.recursive(
    st.none() | st.booleans() | st.integers(0, 9) | st.sampled_from(["x", "compressed-tensors"]),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(_KEYS, inner, max_size=3),
    max_leaves=6,
)


@settings(derandomize=True, max_examples=150, deadline=None, database=None, suppress_health_check=HealthCheck)
@given(st.dictionaries(_KEYS, _JSON, max_size=3))
def test_any_config_gives_a_question_or_a_message(model, more):
    with contextlib.suppress(CompatError):
        assert ask(model(LLAMA | more), (), None, Installed()).architectures


@pytest.mark.parametrize("format", ["text", "markdown", "json"])
def test_the_secrets_of_a_command_are_not_printed(machine, model, monkeypatch, format):
    monkeypatch.setattr(cli.doctor, "needs_shims", lambda pair: True)  # the answer then repeats the command
    words = [
        "HF_TOKEN=hidden one",
        "vllm",
        "serve",
        model(LLAMA),
        "--api-key=hidden2",
        "--hf-token",
        "hidden3",
    ]
    _, out = machine.released("0.24.0", "0.24.0rc1").run("--format", format, "--", *words)
    assert "--api-key=REDACTED" in out and "hidden" not in out


@pytest.mark.parametrize("format", ["text", "markdown"])
def test_control_characters_in_a_config_are_shown_as_text(machine, model, format):
    config = {"architectures": ["A\x1b[2J\x9b\u202e\ud800B"]}
    _, out = machine.released("0.24.0", "0.24.0rc1").run("--format", format, "--model", model(config))
    assert "\\x9b\\u202e\\ud800B" in out and "\x1b" not in out
