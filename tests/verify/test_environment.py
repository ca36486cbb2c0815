import importlib
import importlib.util
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import ascend_compat
from ascend_compat.cli import main


def python(env, code, **variables):
    command = [env.python, "-c", code]
    done = subprocess.run(
        command, env={**env.variables, **variables}, cwd=env.folder, capture_output=True, text=True
    )
    return (done.stdout + done.stderr).strip()


def test_it_holds_the_pair_with_its_metadata_and_this_ascend_compat(toy):
    code = (
        "import importlib.metadata as m, os, vllm_ascend\n"
        "print(m.version('vllm'), *sorted(e.name for e in m.entry_points(group='toy')))\n"
    )
    assert python(toy(), code) == "1.0 vllm vllm_ascend"
    found = python(toy(), "import ascend_compat; print(ascend_compat.__file__)")
    assert Path(found).samefile(ascend_compat.__file__)


def test_it_sees_nothing_else_of_the_host(toy, tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "site"))
    env = toy()
    (tmp_path / "site" / "neighbour.py").touch()
    assert "No module named 'neighbour'" in python(env, "import neighbour")
    assert "No module named 'pytest'" in python(env, "import pytest")


def test_it_writes_nothing_into_the_users_trees(toy, tmp_path):
    assert python(toy(), "import vllm, vllm_ascend") == ""
    assert {path.name for path in (tmp_path / "site").glob("*/*")} == {"__init__.py"}


def test_shims_start_only_when_asked_and_skips_pass_through(toy, monkeypatch):
    monkeypatch.setenv("ASCEND_COMPAT", "1")
    monkeypatch.setenv("ASCEND_COMPAT_SKIP", "a,b")
    env, code = toy(), "import sys; print('ascend_compat' in sys.modules)"
    assert (python(env, code), python(env, code, ASCEND_COMPAT="1")) == ("False", "True")
    assert env.variables["ASCEND_COMPAT_SKIP"] == "a,b"


def test_an_unbuilt_vllm_has_its_version_told_to_the_plugin(toy):
    assert toy().variables["VLLM_VERSION"] == "1.0"
    assert "VLLM_VERSION" not in toy("unknown").variables


def test_parallel_runs_share_one_environment_and_other_pairs_do_not(toy):
    with ThreadPoolExecutor(4) as pool:
        (shared,) = {env.python for env in pool.map(toy, ["1.0"] * 4)}
    assert toy("1.1").python != shared


def test_the_stand_in_refuses_to_hide_a_real_torch_npu(toy, tmp_path):
    (tmp_path / "real" / "torch_npu").mkdir(parents=True)
    (tmp_path / "real" / "torch_npu" / "__init__.py").touch()
    code = f"import sys; sys.path.append({str(tmp_path / 'real')!r}); import torch_npu"
    assert "would hide the torch-npu in" in python(toy(), code)


def test_the_stand_in_does_not_load_outside_an_environment():
    with pytest.raises(ImportError, match="only inside"):
        importlib.import_module("ascend_compat.verify.standin")


@pytest.mark.skipif(importlib.util.find_spec("torch_npu") is not None, reason="torch-npu is installed")
def test_device_npu_without_torch_npu_says_so(capsys):
    assert main(["verify", "--device", "npu"]) == 2
    assert "has no torch-npu" in capsys.readouterr().err
