"""The scenarios on real pairs, each with the control that shows it can fail."""

import json
import re
import shutil
import subprocess

import pytest

from ascend_compat.cli import main
from ascend_compat.sources import cache_dir, obtain
from ascend_compat.verify.environment import environment
from ascend_compat.verify.scenarios import run_scenario

pytestmark = pytest.mark.real


def verify(capsys, *flags):
    pair = ["--plugin", "0.35.0rc1", "--vllm", "0.36.0"]  # the README's
    status = main(["verify", *pair, "--scenario", "dense", "--format", "json", *flags])
    (scenario,) = json.loads(capsys.readouterr().out)["scenarios"]
    return status, scenario


def test_dense_passes_with_shims(capsys):
    status, dense = verify(capsys)
    assert (status, dense["passed"], dense["error"]) == (0, True, None)
    assert dense["calls"]["compared"] > 1000 and dense["calls"]["differences"] == []


def test_dense_fails_without_shims(capsys):
    status, dense = verify(capsys, "--no-shims")
    assert (status, dense["passed"]) == (1, False)
    assert dense["result"] == "fails"
    assert re.match(r"(Attribute|Type|Import|ModuleNotFound)Error: ", dense["error"])


@pytest.mark.parametrize(
    ("plugin", "vllm", "name"),
    [
        *(("0.14.0rc1", "0.16.0", name) for name in ("moe", "sampled", "parallel", "serve")),
        ("0.14.0rc1", "0.15.0", "dense"),
        ("0.14.0rc1", "0.15.0", "moe"),
        ("0.35.0rc1", "0.35.0", "dense"),
    ],
)
def test_scenario_passes(plugin, vllm, name):
    result = run_scenario(environment(plugin, vllm), name)
    assert result.passed, result


def test_sampled_sees_logits_taken_for_probabilities():
    env = environment("0.14.0rc1", "0.16.0")
    result = run_scenario(env, "sampled", skip=["rejection-sampling-takes-logits"])
    assert not result.passed
    assert result.error.startswith("wrong output: the sampled tokens")


def test_dense_sees_a_plugin_that_runs_but_is_slightly_wrong(tmp_path):
    release = obtain("0.14.0rc1", "vllm_ascend")
    shutil.copytree(release.root, tmp_path / "plugin")
    attention = tmp_path / "plugin" / "vllm_ascend" / "attention" / "attention_v1.py"
    attention.write_text(attention.read_text().replace("scale=self.scale", "scale=self.scale * 1.01"))
    result = run_scenario(environment(str(tmp_path / "plugin"), "0.14.1"), "dense", shims=False)
    assert not result.passed
    assert result.error.startswith("wrong output")


def test_device_npu_runs_in_the_callers_own_python():
    """The stand-in plays the user's torch-npu here, so this shows the path and not the hardware."""
    env = environment("0.14.0rc1", "0.14.1")
    command = [
        env.python,
        "-m",
        "ascend_compat",
        "verify",
        "--device=npu",
        "--scenario=dense",
        "--format=json",
    ]
    variables = {**env.variables, "ASCEND_COMPAT_CACHE": str(cache_dir())}
    done = subprocess.run(command, env=variables, cwd=env.folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    assert json.loads(done.stdout)["vllm"] == "0.14.1"


def test_a_native_pair_under_the_empty_label(tmp_path):
    """vLLM built for no device, as Ascend's guide has it. The plugin's gates compare the label too."""
    shutil.copytree(obtain("0.15.0", "vllm").root, tmp_path / "vllm")
    label = tmp_path / "vllm" / "vllm" / "_version.py"
    label.write_text(label.read_text().replace("'0.15.0'", "'0.15.0+empty'"))
    env = environment("0.15.0rc1", str(tmp_path / "vllm"))
    assert not run_scenario(env, "dense", shims=False).passed
    result = run_scenario(env, "dense")
    assert result.passed, result
