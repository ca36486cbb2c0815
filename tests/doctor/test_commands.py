"""`doctor` on what operators type. The toys are taken for real releases, with their results."""

import sys
from types import SimpleNamespace

import pytest

from ascend_compat.doctor.known_problems import _KNOWN
from ascend_compat.doctor.record import load_record
from ascend_compat.resolve.features import feature_files

LLAMA = {"architectures": ["LlamaForCausalLM"], "model_type": "llama", "num_attention_heads": 32}
MOE = {"architectures": ["Qwen3MoeForCausalLM"], "model_type": "qwen3_moe", "num_experts": 128}
FP8 = {"quant_method": "fp8", "weight_block_size": [128, 128]}


def serve(model, *flags):
    return ["--", "vllm", "serve", model, *flags]


@pytest.fixture
def bridged(machine):
    return machine.released("0.31.0", "0.30.0rc2")


def test_the_answer_comes_first_then_the_reason_then_what_to_type(bridged, model):
    code, out = bridged.run(*serve(model(LLAMA), "-tp", "two"))
    answer, _, reason, fix, *_ = out.splitlines()
    assert (code, answer) == (1, "Answer: No: vLLM would reject this command.")
    assert "'two' is not a whole number" in reason and fix.strip() == "# correct the command"


def test_the_level_of_optimisation_is_no_reason_to_move(bridged, model):
    assert bridged.report(*serve(model(LLAMA), "-O3"))["problems"] == []


@pytest.mark.parametrize(
    ("flags", "feature"),
    [
        (["--additional-config.eplb_config.dynamic_eplb=true"], "eplb"),
        (["--spec-method", "mtp"], "mtp"),
        (["--cpu-offload-gb", "4"], "other-offloading"),
        (["--kv-offloading-size", "4"], "offloading"),
        (["-tp", "2", "-dp", "8", "-ep"], "mc2"),
        (["--hf-overrides", '{"sliding_window": 4096}'], "sliding-window"),
    ],
)
def test_a_flag_turns_its_feature_on(bridged, model, flags, feature):
    assert feature in bridged.report(*serve(model(MOE), *flags))["features"]
    assert feature not in bridged.report(*serve(model(MOE)))["features"]


def test_the_plugins_defaults_are_seen_until_a_flag_turns_them_off(bridged, model):
    by_default = {"async-scheduling", "full-graph", "graph"}
    assert by_default <= bridged.report(*serve(model(LLAMA)))["features"].keys()
    plain = bridged.report(*serve(model(LLAMA), "--enforce-eager", "--no-async-scheduling"))
    assert not by_default & plain["features"].keys()


@pytest.mark.parametrize(
    ("flags", "said"),
    [(["-tp", "3"], "32 attention heads"), (["-tp", "2", "-ep"], "needs a model with experts")],
)
def test_a_flag_that_does_not_suit_the_model(bridged, model, flags, said):
    assert said in bridged.problem("command-misfit", *serve(model(LLAMA), *flags))["message"]


def test_variables_before_the_command_count_as_if_exported(bridged, model):
    words = ["vllm", "serve", model(LLAMA), "--load-format", "rfork"]
    bridged.problem("unproved", "--", *words)
    assert bridged.report("--", "env", "ASCEND_COMPAT_ALLOW=rfork", *words)["problems"] == []
    bridged.problem("vllm-version-contradicts", "--", "VLLM_VERSION=0.11.0", *words[:3])
    assert bridged.report("--", *words[:3])["problems"] == []


@pytest.mark.parametrize(
    "words", [["HF_TOKEN=hidden", "vllm", "serve"], ["vllm", "serve", "--hf-token=hidden"]]
)
def test_the_hub_is_asked_with_the_commands_token_and_revision(bridged, model, monkeypatch, words):
    import os

    asked = set()

    def download(name, file, revision):
        asked.add((name, revision, os.environ["HF_TOKEN"]))
        return f"{model(LLAMA)}/{file}"

    monkeypatch.setitem(sys.modules, "huggingface_hub", SimpleNamespace(hf_hub_download=download))
    assert bridged.report("--", *words, "org/name", "--revision", "1.10")["problems"] == []
    assert asked == {("org/name", "1.10", "hidden")} and os.environ.get("HF_TOKEN") != "hidden"


def test_a_renamed_flag_gets_its_new_name_and_no_downgrade(bridged, model):
    problem = bridged.problem(
        "flag-missing", *serve(model(LLAMA), "--enable-mamba-fine-grained-prefix-cache")
    )
    assert (
        problem["fix"].endswith("' --enable-mamba-shared-prefix-checkpoint") and "pip" not in problem["fix"]
    )


def test_omni_is_valid_once_vllm_omni_is_installed(bridged, model):
    words = serve(model(LLAMA), "--omni", "--stage-configs-path", "stages.yaml")
    assert "vllm-omni, which is not installed" in bridged.problem("flag-missing", *words)["message"]
    bridged.metadata("vllm_omni", "0.31.0rc1")
    assert bridged.report(*words)["problems"] == []


def test_a_library_that_needs_the_next_vllm_is_offered_the_bridged_pair(machine):
    machine.released("0.30.0", "0.30.0rc2").metadata("vllm_omni", "0.31.0rc1")
    problem = machine.problem("framework-mismatch")
    assert "only vLLM: vllm-ascend 0.30.0rc2 on vLLM 0.31.0, with shims on" in problem["message"]


def test_a_move_tells_what_changes_for_clients(machine, model):
    words = serve(model(LLAMA), "--enable-auto-tool-choice", "--tool-call-parser", "hermes")
    assert machine.released("0.30.0", "0.30.0rc2").report(*words)["changes"] == []
    report = machine.report("--vllm", "v0.31.0", *words)
    assert any("From vLLM 0.30.0 to 0.31.0: A forced tool_choice" in each for each in report["changes"])
    assert (report["status"], report["move"]["vllm"]) == ("bridged", "0.31.0")
    assert not any("tool_choice" in each for each in machine.report("--vllm=0.31.0", *words[:4])["changes"])


def test_a_new_default_is_told_unless_the_command_sets_it(machine, model):
    machine.released("0.20.2", "0.19.1rc1")
    told = "--gpu-memory-utilization now defaults to 0.92, where it was 0.9."
    assert any(told in each for each in machine.report(*serve(model(LLAMA)))["changes"])
    assert told not in str(machine.report(*serve(model(LLAMA), "--gpu-memory-utilization=0.8"))["changes"])


@pytest.mark.parametrize(
    ("plugin", "chip", "scheme", "said"),
    [
        ("0.35.0rc1", "A2", FP8, "serves only on the A5 and the A6"),
        ("0.35.0rc1", "A5", FP8, None),
        ("0.30.0rc2", "A3", FP8, None),
        ("0.23.0.post1", "A5", FP8, "does not serve"),
        ("0.35.0rc1", "A5", {"quant_method": "fp8"}, "FP8 without scales for blocks"),
        ("0.35.0rc1", "A5", {"quant_method": "mxfp4"}, "does not serve"),
        ("0.35.0rc1", "A5", {"quant_method": "modelopt", "quant_algo": "NVFP4"}, "ModelOpt's NVFP4"),
        ("0.35.0rc1", "310P", {"quant_method": "compressed-tensors"}, "not on the 310P"),
        ("0.35.0rc1", "A2", None, None),
    ],
)
def test_a_quantisation_by_release_and_chip(machine, model, plugin, chip, scheme, said):
    machine.released(load_record().plugins[plugin].vllm, plugin)
    problems = machine.report("--chip", chip, "--model", model(MOE | {"quantization_config": scheme}))[
        "problems"
    ]
    assert [each["code"] for each in problems] == (["quantisation-missing"] if said else [])
    assert all(said in each["message"] for each in problems)


def test_a_release_whose_notes_say_that_the_model_fails_is_passed_over(machine):
    machine.released("0.13.0", "0.13.0")
    problem = machine.problem("model-missing", "--model", "KimiK25ForConditionalGeneration")
    assert "vllm-ascend 0.17.0rc1 on vLLM 0.17.0" in problem["message"]


def test_the_plugins_own_table_and_notes_are_quoted(machine):
    report = machine.released("0.19.1", "0.19.1rc1").report("--model", "GlmMoeDsaForCausalLM")
    assert report["answer"].startswith("Not all") and "issues/8843" in report["notes"][0]
    assert any("lists GlmMoeDsaForCausalLM as " in note for note in report["notes"])


def test_each_known_problem_names_a_release_and_real_features():
    from packaging.specifiers import SpecifierSet

    for known in _KNOWN:
        assert [*SpecifierSet(known.releases).filter(load_record().plugins, prereleases=True)], known
        assert all(
            part.feature in feature_files() for part in known.subject.parts if hasattr(part, "feature")
        )


def test_with_nothing_installed_the_answer_is_about_the_model(machine, model):
    answer = machine.report("--model", model(MOE))["answer"]
    assert answer.startswith("Yes, once you have installed vllm-ascend 0.23.0.post1 on vLLM 0.23.0")
    report = machine.report("--model", model(MOE | {"quantization_config": {"quant_method": "gptq"}}))
    assert "cannot serve this checkpoint's quantisation" in report["answer"]


def test_the_a6_has_a_build_and_needs_a_proof_from_its_own_cards(machine):
    problem = machine.released("0.36.0", "0.35.0rc1").problem("unproved", "--chip", "Ascend960")
    assert "verify --plugin 0.35.0rc1 --vllm 0.36.0 --device npu --scenario dense" in problem["fix"]


def test_the_dockerfile_moves_only_vllm_on_top_of_the_official_image(machine):
    code, out = machine.released("0.30.0", "0.30.0rc2").run(
        "--vllm=0.31.0", "--chip=A3", "--format=dockerfile"
    )
    assert code == 0 and "FROM quay.io/ascend/vllm-ascend:v0.30.0rc2-a3\n" in out
    assert "vllm==0.31.0" in out and "Rust frontend" in out and "triton" not in out
    assert all(line.startswith(("#", "FROM ", "RUN ", "COPY ", "ENV ")) for line in out.splitlines())
