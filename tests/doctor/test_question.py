"""`doctor` with a model, a chip or a command. The toys are taken for real releases, with their results."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ascend_compat import cli
from ascend_compat.doctor.question import read_flags

LLAMA = {"architectures": ["LlamaForCausalLM"], "model_type": "llama"}
QWEN35 = {"architectures": ["Qwen3_5MoeForConditionalGeneration"], "model_type": "qwen3_5_moe"}


@pytest.fixture
def model(machine):
    def write(config):
        return str(machine.write(machine.root / "my model/config.json", "\ufeff" + json.dumps(config)).parent)

    return write


def test_a_command_that_runs_names_its_features_and_the_way_to_turn_shims_on(machine, model):
    flags = ["-tp", "4", "--speculative_config.method=eagle", "--enable-lora", "--no-enable-prefix-caching"]
    report = machine.released("0.24.0", "0.23.0.post1").report("--", "vllm", "serve", model(LLAMA), *flags)
    used = ("dense", "eagle", "graph", "lora", "parallel", "preemption", "serve")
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
    words = ["--", "vllm", "serve", model(LLAMA), "--speculative-config", '{"method": "mtp"}']
    problem = machine.released("0.35.0", "0.30.0rc2").problem("feature-broken", *words)
    assert "only vLLM: vllm-ascend 0.30.0rc2 on vLLM 0.30.0." in problem["message"]


def test_a_model_that_a_shim_cannot_bridge_is_a_no_and_another_model_hears_nothing_of_it(machine):
    machine.released("0.33.0", "0.30.0rc2")
    assert "Step 3.5" in machine.problem("model-broken", "--model", "Step3p5ForCausalLM")["message"]
    code, out = machine.run("--model", "LlamaForCausalLM")
    assert code == 0 and "Step 3.5" not in out and "broken" not in out.lower()


def test_an_option_is_refused_only_with_the_value_that_is_broken(machine, model):
    machine.released("0.33.0", "0.30.0rc2")
    words = ["--", "vllm", "serve", model(LLAMA), "--speculative-config"]
    assert machine.report(*words, '{"method": "ngram"}')["problems"] == []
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


def test_strict_counts_the_unproved_features_of_the_command(machine, model, monkeypatch):
    words = ["--", "vllm", "serve", model(LLAMA), "-dcp", "2"]
    assert machine.released("0.24.0", "0.23.0.post1").report(*words)["problems"] == []
    monkeypatch.setenv("ASCEND_COMPAT_STRICT", "1")
    assert "context-parallel" in machine.problem("strict", *words)["message"]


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
    "more", [{"text_config": 1}, {"quantization_config": []}, {"auto_map": 3}, {"model_type": []}]
)
def test_an_odd_config_gives_an_answer_or_a_message(machine, model, more):
    assert cli.main(["doctor", "--model", model(LLAMA | more)]) in (1, 2)


@given(
    st.integers(-9, 99),
    st.sampled_from(["-tp", "--tensor_parallel_size", "--tensor-parallel"]),
    st.booleans(),
)
def test_every_spelling_of_a_flag_reads_alike(value, flag, joined):
    words = [f"{flag}={value}"] if joined else [flag, str(value)]
    assert read_flags(["model", *words, "--enforce-eager"]) == {
        "--tensor-parallel-size": value,
        "--enforce-eager": True,
    }


@pytest.mark.parametrize("format", ["text", "markdown", "json"])
def test_the_secrets_of_a_command_are_not_printed(machine, model, format):
    words = [
        "HF_TOKEN=hidden one",
        "vllm",
        "serve",
        model(LLAMA),
        "--api-key=hidden2",
        "--hf-token",
        "hidden3",
    ]
    _, out = machine.released("0.24.0", "0.23.0.post1").run("--format", format, "--", *words)
    assert "--api-key=REDACTED" in out and "hidden" not in out


@pytest.mark.parametrize("format", ["text", "markdown"])
def test_control_characters_in_a_config_are_shown_as_text(machine, model, format):
    config = {"architectures": ["A\x1b[2J\x9b\u202e\ud800B"]}
    _, out = machine.released("0.24.0", "0.24.0rc1").run("--format", format, "--model", model(config))
    assert "\\x9b\\u202e\\ud800B" in out and "\x1b" not in out
