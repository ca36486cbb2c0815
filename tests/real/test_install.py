"""The package as users get it: installed outside the checkout."""

import os
import subprocess
import sys
import venv
from pathlib import Path

import pytest

pytestmark = pytest.mark.real

ROOT = Path(__file__).parents[2]
#: What we depend on, directly or not, and vLLM brought with it when the oldest plugin in the matrix came out.
IN_AN_IMAGE = [
    *("anyio==4.9.0", "certifi==2025.7.14", "charset-normalizer==3.4.2", "filelock==3.18.0", "h11==0.16.0"),
    *("httpcore==1.0.9", "httpx==0.28.1", "idna==3.10", "markdown-it-py==3.0.0", "msgspec==0.19.0"),
    *("packaging==25.0", "pygments==2.19.2", "PyYAML==6.0.2", "rich==14.0.0", "typing_extensions==4.14.1"),
]


@pytest.fixture
def run(tmp_path):
    env = {name: value for name, value in os.environ.items() if name not in ("ASCEND_COMPAT", "PYTHONPATH")}

    def run(*command, **variables):
        done = subprocess.run(command, cwd=tmp_path, env={**env, **variables}, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    return run


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_install_runs_verify_and_moves_nothing(tmp_path, run, source):
    prefix = tmp_path / "an environment"
    venv.create(prefix, with_pip=True)
    python = prefix / "bin/python"
    (site,) = prefix.glob("lib/*/site-packages")
    for name in ("torch", "vllm"):  # only pip's records of them, at versions that no index has
        (info := site / f"{name}-0.0.0.dist-info").mkdir()
        (info / "METADATA").write_text(f"Metadata-Version: 2.1\nName: {name}\nVersion: 0.0.0")

    run(python, "-m", "pip", "install", "--no-deps", *IN_AN_IMAGE)
    before = set(run(python, "-m", "pip", "freeze").split())

    if source == "wheel":  # by way of the sdist
        run(sys.executable, "-m", "build", "--outdir", tmp_path, ROOT)
    run(python, "-m", "pip", "install", *(list(tmp_path.glob("*.whl")) or [f"git+{ROOT.as_uri()}"]))

    assert "vllm==0.0.0" in before and before <= set(run(python, "-m", "pip", "freeze").split())
    assert not (site / "shims").exists()
    indexed = "from ascend_compat.resolve import catalogue, matrix; import sys; matrix.load_matrix();"
    indexed += "catalogue.load_catalogue(lambda span: False);"
    indexed += "print([m for m in sys.modules if 'shims.v' in m or m == 'yaml'])"
    assert run(python, "-c", indexed) == "[]\n"

    loaded = "import sys; print('ascend_compat' in sys.modules)"
    assert (run(python, "-c", loaded), run(python, "-c", loaded, ASCEND_COMPAT="1")) == ("False\n", "True\n")
    pair = ["--plugin", "0.14.0rc1", "--vllm", "0.16.0", "--scenario", "dense"]
    assert "PASS dense" in run(prefix / "bin/ascend-compat", "verify", *pair)
