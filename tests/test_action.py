"""The script of action.yml, run as GitHub runs it, on toy packages."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

ACTION = yaml.safe_load((Path(__file__).parents[1] / "action.yml").read_text())
STEP = ACTION["runs"]["steps"][-1]


@pytest.fixture
def action(tmp_path):
    files = {
        "work/vllm_ascend/__init__.py": "",
        "work/vllm_ascend/a b/use.py": "from vllm import f",
        "old/vllm/__init__.py": "f = 1",
        "new vllm/vllm/__init__.py": "",
    }
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    (tmp_path / "ascend-compat").mkdir()
    (tmp_path / "ascend-compat/venv").symlink_to(sys.prefix)

    def run(**given):
        inputs = {name: each["default"] for name, each in ACTION["inputs"].items()}
        inputs |= {"old": "../old", "vllm": "../new vllm", **given}
        env = {name: inputs[value.removeprefix("${{ inputs.")[:-3]] for name, value in STEP["env"].items()}
        env |= {"RUNNER_TEMP": str(tmp_path), "GITHUB_STEP_SUMMARY": str(tmp_path / "summary")}
        env |= {"ASCEND_COMPAT_CACHE": str(tmp_path / "cache")}
        command = ["bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", STEP["run"]]
        return subprocess.run(
            command, env=os.environ | env, cwd=tmp_path / "work", capture_output=True, text=True
        )

    return run


def test_a_break_fails_the_step_with_an_annotation_and_a_summary(action, tmp_path):
    done = action()
    assert done.returncode == 1 and done.stdout.startswith("::error file=vllm_ascend/a b/use.py,line=1,")
    assert "### `vllm.f`" in (tmp_path / "summary").read_text()


def test_lists_are_read_by_line(action):
    assert action(ignore="v2-runner\na b\n", shims="False").returncode == 0


@pytest.mark.parametrize("name", ACTION["inputs"])
def test_an_input_stays_text(action, tmp_path, name):
    assert action(**{name: "$(touch made); touch made"}).returncode == 2
    assert not (tmp_path / "work/made").exists()


def test_no_input_is_put_into_a_script():
    assert not any("${{" in step.get("run", "") for step in ACTION["runs"]["steps"])
