"""The package as users get it: installed outside the checkout."""

import json
import os
import subprocess
import sys
import venv
from pathlib import Path

import pytest

pytestmark = pytest.mark.real

ROOT = Path(__file__).parents[2]


@pytest.fixture
def run(tmp_path):
    env = {name: value for name, value in os.environ.items() if name not in ("ASCEND_COMPAT", "PYTHONPATH")}

    def run(*command, **variables):
        done = subprocess.run(command, cwd=tmp_path, env={**env, **variables}, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    return run


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_install_runs_verify_and_moves_neither_torch_nor_vllm(tmp_path, run, source):
    prefix = tmp_path / "an environment"
    venv.create(prefix, with_pip=True)
    python = prefix / "bin/python"
    (site,) = prefix.glob("lib/*/site-packages")
    for name in ("torch", "vllm"):  # only pip's records of them, at versions that no index has
        (info := site / f"{name}-0.0.0.dist-info").mkdir()
        (info / "METADATA").write_text(f"Metadata-Version: 2.1\nName: {name}\nVersion: 0.0.0")

    if source == "wheel":  # by way of the sdist
        run(sys.executable, "-m", "build", "--outdir", tmp_path, ROOT)
    run(python, "-m", "pip", "install", *(list(tmp_path.glob("*.whl")) or [f"git+{ROOT.as_uri()}"]))

    installed = json.loads(run(python, "-m", "pip", "list", "--format", "json"))
    stack = {
        each["name"]: each["version"] for each in installed if each["name"].startswith(("torch", "vllm"))
    }
    assert stack == {"torch": "0.0.0", "vllm": "0.0.0"}
    assert not (site / "shims").exists()

    loaded = "import sys; print('ascend_compat' in sys.modules)"
    assert (run(python, "-c", loaded), run(python, "-c", loaded, ASCEND_COMPAT="1")) == ("False\n", "True\n")
    pair = ["--plugin", "0.14.0rc1", "--vllm", "0.16.0", "--scenario", "dense"]
    assert "PASS dense" in run(prefix / "bin/ascend-compat", "verify", *pair)
