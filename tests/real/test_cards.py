"""`verify --device npu`, offline, in a Python whose torch-npu is the stand-in posing as each chip."""

import json
import shutil
import socket
import subprocess

import pytest

from ascend_compat.resolve.locate import data_path
from ascend_compat.verify.environment import environment
from ascend_compat.verify.models import tiny_models

pytestmark = pytest.mark.real
PLUGIN, NATIVE, LATER = "0.35.0rc1", "0.35.0", "0.36.0"
OUR_REQUIREMENTS = ["platformdirs", "socksio", "unearth<0.19"]


def verify(folder, *words, vllm=LATER, chip="A2", cards="0", **variables):
    """Return the exit status, and the JSON or else the error."""
    env = environment(PLUGIN, vllm, extra=OUR_REQUIREMENTS, chip=chip)
    offline = {"PIP_NO_INDEX": "1", "PIP_INDEX_URL": (folder / "no index").as_uri(), "HF_HUB_OFFLINE": "1"}
    variables |= {**offline, "ASCEND_COMPAT_CACHE": str(folder / "kept"), "ASCEND_RT_VISIBLE_DEVICES": cards}
    command = [env.python, "-m", "ascend_compat", "verify", "--format=json", "--device=npu", *words]
    done = subprocess.run(command, env=env.variables | variables, cwd=folder, capture_output=True, text=True)
    return done.returncode, json.loads(done.stdout) if done.stdout else done.stderr


def outcomes(report):
    return {each["name"]: each["error"] or each["result"] for each in report["scenarios"]}


def test_one_card_skips_what_needs_two_and_keeps_the_real_stack(tmp_path):
    status, report = verify(tmp_path, "--scenario=eagle", "--scenario=parallel")
    assert (status, outcomes(report)) == (2, {"eagle": "same"})
    assert "needs 2 cards" in report["skipped"]["parallel"]
    assert (report["chip"], report["stack"]["cards"], report["stack"]["torch_npu"]) == ("A2", 1, "0+standin")
    with open(report["kept"]) as file:
        assert "A2 cards, torch 2.13" in json.load(file)["cards"]["A2"]["eagle"]["stack"]


@pytest.mark.parametrize(
    ("chip", "cards", "scenario", "in_the_log"),
    [
        ("A3", "2,5", "expert-parallel", "dtype=torch.bfloat16"),
        ("A5", "0", "atlas-a5", "dtype=torch.bfloat16"),
        ("310P", "0", "dense", "dtype=torch.float16"),
    ],
)
def test_each_chip_is_detected_and_gets_what_it_can_run(tmp_path, chip, cards, scenario, in_the_log):
    if (
        chip == "A5"
    ):  # in bfloat16 the stand-in makes up an operator's results, which transformers cannot judge
        assert verify(tmp_path, f"--scenario={scenario}", vllm=NATIVE, chip=chip, cards=cards)[0] == 0
    status, report = verify(tmp_path, f"--scenario={scenario}", chip=chip, cards=cards)
    assert (status, report["chip"], outcomes(report)) == (0, chip, {scenario: "same"})
    with open(report["scenarios"][0]["log"]) as log:
        assert in_the_log in log.read()
    if chip == "A3":  # its experts are reached through MC2
        (config,) = tmp_path.glob("kept/sources/models-*/qwen3-moe/config.json")
        assert json.loads(config.read_bytes())["hidden_size"] == 1024


def test_samples_are_judged_by_a_baseline_alone(tmp_path):
    assert "only a baseline" in verify(tmp_path, "--scenario=sampled")[1]["skipped"]["sampled"]
    assert verify(tmp_path, "--scenario=sampled", vllm=NATIVE)[0] == 0
    status, report = verify(tmp_path, "--scenario=sampled")
    assert (
        status == 0
        and "tokens equal those on vLLM 0.35.0 in your baseline" in report["scenarios"][0]["detail"]
    )


def test_a_command_is_compared_with_its_baseline_and_then_counts(tmp_path):
    model = tiny_models(environment(PLUGIN, LATER), tmp_path / "log", 300) / "qwen3"
    shutil.copytree(model, tmp_path / "my model")
    flags = ["--dtype=bfloat16", "--max-model-len=1k", "--num-gpu-blocks-override=24", "--enforce-eager"]
    command = ["--", "vllm", "serve", "./my model", *flags, "--port=1", "--api-key", "hidden"]
    status, error = verify(tmp_path, *command)
    assert (
        status == 2
        and f"no baseline for this model, these flags and this chip. Record one on vLLM {NATIVE}" in error
    )

    status, report = verify(tmp_path, *command, vllm=NATIVE)
    assert status == 0 and "your baseline" in report["scenarios"][0]["detail"]
    status, report = verify(tmp_path, *command)
    assert (
        status == 0
        and f"128 tokens equal those on vLLM {NATIVE} in your baseline" in report["scenarios"][0]["detail"]
    )
    assert not any(
        b"hidden" in file.read_bytes()
        for file in tmp_path.glob("kept/**/*.json")
        if "sources" not in file.parts
    )

    clone = tmp_path / "clone"
    clone.mkdir()
    shutil.copy(data_path("version_matrix.yaml"), clone)
    status, report = verify(tmp_path, "--export", str(clone))
    exported = (clone / f"results/{PLUGIN}/{LATER}.json").read_text()
    (record,) = json.loads(exported)["cards"]["A2"].values()
    assert (status, record["result"], record["architecture"]) == (0, "same", "Qwen3ForCausalLM")
    assert "my model" not in exported and socket.gethostname() not in record["note"].split()

    (baseline,) = tmp_path.glob("kept/baselines/*.json")
    kept = json.loads(baseline.read_bytes())
    for step in kept["steps"]["command"]["outputs"][0]["logprobs"]:
        step.update((token, value - 1) for token, value in step.items())
    baseline.write_text(json.dumps(kept))
    status, report = verify(tmp_path, *command)
    assert status == 1 and report["scenarios"][0]["wrong_output"] and report["kept"]
