"""Failures that users reported, on the real releases. Each error is provoked where a CPU can provoke it."""

import json
import os
import shutil
import subprocess
import venv
from pathlib import Path

import pytest

from ascend_compat.resolve.matrix import load_matrix
from ascend_compat.sources import obtain
from ascend_compat.sources.metadata import Metadata, write_dist_info
from ascend_compat.verify.environment import environment

pytestmark = pytest.mark.real

MOE = "import vllm_ascend.ops.fused_moe.fused_moe"


class Machine:
    """A pair's environment. `relabel` puts a copy with another version, or more files, in front of it."""

    def __init__(self, folder, plugin, vllm, **variables):
        self.env, self.folder = environment(plugin, vllm), folder
        self.front, self.cwd = folder / "front", folder / "cwd"
        self.front.mkdir()
        self.cwd.mkdir()
        self.variables = {**self.env.variables, "PYTHONPATH": str(self.front), **variables}

    def relabel(self, source, version):
        copy = self.front / source.package_dir.name
        shutil.copytree(source.package_dir, copy, copy_function=os.symlink)
        (copy / "_version.py").unlink()
        (copy / "_version.py").write_text(f"__version__ = {version!r}\n__version_tuple__ = (0, 0, 0)\n")
        return copy

    def run(self, *command, **options):
        options = {"env": self.variables, **options}
        return subprocess.run(command, cwd=self.cwd, capture_output=True, text=True, timeout=900, **options)

    def python(self, code, shims):
        return self.run(self.env.python, "-c", code, env={**self.variables, "ASCEND_COMPAT": str(int(shims))})

    def ask(self, *words, log=None):
        script = self.env.python.with_name("ascend-compat")
        return json.loads(self.run(self.env.python, script, *words, "--format=json", input=log).stdout)

    def explain(self, code, error):
        """Without shims, `code` fails with `error`. Returns what explain makes of that."""
        failed = self.python(code, shims=False)
        assert failed.returncode and error in failed.stderr, failed.stderr
        answer = self.ask("explain", log=failed.stdout + failed.stderr)
        assert error in answer["error"]
        return answer

    def works(self, code):
        done = self.python(code, shims=True)
        assert done.returncode == 0, done.stderr
        return done


def codes(report):
    return [problem["code"] for problem in report["problems"]]


def test_a_stale_vllm_version(tmp_path):
    machine = Machine(tmp_path, "0.20.2rc1", "0.20.2", VLLM_VERSION="0.18.0")
    code = "import vllm.config, vllm_ascend.patch.platform"
    answer = machine.explain(code, "No module named 'vllm.v1.attention.backends.mla.prefill'")
    assert "VLLM_VERSION=0.18.0 contradicts" in answer["cause"]
    assert codes(machine.ask("doctor")) == ["vllm-version-contradicts"]
    not_invented = (
        "import importlib.util as u; assert not u.find_spec('vllm.v1.attention.backends.mla.prefill')"
    )
    assert "VLLM_VERSION" in machine.works(f"{code}; {not_invented}").stderr


def test_a_build_label_on_the_native_pair(tmp_path):
    machine = Machine(tmp_path, "0.26.0rc1", "0.26.0")
    machine.relabel(machine.env.vllm, "0.26.0+empty")
    code = "import vllm.config, vllm_ascend.utils as u; assert u.vllm_version_is('0.26.0')"
    assert "AssertionError" in machine.python(code, shims=False).stderr
    assert "ascend_compat:" not in machine.works(code).stderr
    report = machine.ask("doctor")
    assert (report["status"], report["vllm"]["release"], codes(report)) == ("native", "0.26.0", [])
    assert "mistake this vLLM" in report["notes"][0]


def test_a_patch_release(tmp_path):
    machine = Machine(tmp_path, "0.15.0rc1", "0.15.1")
    answer = machine.explain(MOE, "No module named 'vllm.model_executor.layers.fused_moe.runner'")
    assert "0.15.1 is a patch release, and needs the branches for 0.15.0" in answer["cause"]
    machine.works(MOE)


def test_a_new_argument_of_the_scheduler(tmp_path):
    machine = Machine(tmp_path, "0.19.1rc1", "0.20.2")
    error = "TypeError: BalanceScheduler.__init__() got an unexpected keyword argument 'hash_block_size'"
    answer = machine.ask("explain", log=error)
    assert (answer["changed_in"], answer["fixed_in"]) == ("0.20.0", "0.20.2rc1")
    assert answer["shim"] in machine.ask("doctor")["shims"]


def test_a_checkout_of_plugin_main_on_another_vllm(tmp_path):
    machine = Machine(tmp_path, "0.26.0rc1", "0.23.0")
    copy = machine.relabel(machine.env.plugin, "0.19.1rc2.dev1200+g0123abcde")
    (copy / "merged_since.py").write_text("")
    pin = "d02df748bf9efd99022f1a062597dc3cb3808485"
    (machine.front / ".github").mkdir()
    (machine.front / ".github/vllm-release-tag.commit").write_text("v0.26.0\n")
    (machine.front / ".github/vllm-main-verified.commit").write_text(f"{pin}\n")
    [problem] = machine.ask("doctor")["problems"]
    assert "v0.26.0" in problem["message"] and pin in problem["message"]
    answer = machine.explain(
        "import vllm.config, vllm_ascend.patch.platform, vllm_ascend.patch.worker", "Error: "
    )
    release, commit = (fix["fix"] for fix in answer["fixes"][-3:-1])
    assert release.endswith("vllm==0.26.0") and commit.endswith(f"@{pin}")


def test_a_plugin_whose_number_suggests_a_later_vllm(tmp_path):
    machine = Machine(tmp_path, "0.11.0", "0.11.1")
    machine.relabel(machine.env.vllm, "0.11.1+empty")
    (machine.relabel(machine.env.plugin, "0.11.1.dev6+gb30408353") / "merged_since.py").write_text("")
    code = "import vllm.config, vllm_ascend.worker.block_table"
    answer = machine.explain(code, "cannot import name 'cdiv' from 'vllm.utils'")
    assert (answer["now"], answer["shim"]) == (["vllm.utils.math_utils.cdiv"], "utils-split")
    report = machine.ask("doctor")
    assert (report["plugin"]["written_for"], report["vllm"]["release"]) == ("0.11.0", "0.11.1")
    assert report["status"] == "unsupported" and "ascend-compat run" not in str(answer["fixes"])
    assert "on vLLM 0.11.0" in machine.python(code, shims=True).stderr


@pytest.mark.parametrize(
    ("code", "error"),
    [
        ("from vllm import LLM", "cannot import name 'LLM' from 'vllm' (unknown location)"),
        ("import vllm; vllm.__version__", "module 'vllm' has no attribute '__version__'"),
    ],
)
def test_a_folder_named_vllm(tmp_path, code, error):
    machine = Machine(tmp_path, "0.13.0", "0.13.0")
    (machine.cwd / "vllm").mkdir()
    root = str(machine.env.vllm.root)
    (machine.front / "sitecustomize.py").write_text(  # as setuptools makes an editable install
        "import sys\nfrom importlib.machinery import PathFinder\n"
        f"sys.path.remove({root!r})\n"
        "class Editable:\n"
        f"    def find_spec(name, path=None, target=None): return PathFinder.find_spec(name, [{root!r}])\n"
        "sys.meta_path.append(Editable)\n"
    )
    answer = machine.explain(code, error)
    assert answer["kind"] == "setup" and str(machine.cwd / "vllm") in answer["cause"]
    report = machine.ask("doctor")
    assert (report["status"], codes(report)) == ("broken-install", ["shadowed"])


def test_both_in_one_pip_install(tmp_path):
    """pip resolves the real torch pins, offline."""
    machine = Machine(tmp_path, "0.13.0", "0.13.0")
    pins = {}
    for name in ("vllm", "vllm_ascend"):
        pins[name] = [
            line for line in obtain("0.13.0", name).requires if line.replace(" ", "").startswith("torch==")
        ]
    pins["vllm"] = pins["vllm"] or [f"torch=={load_matrix().vllm['0.13.0'].torch}"]
    wheels = [(name, "0.13.0", requires) for name, requires in pins.items()]
    for name, version, requires in [*wheels, *(("torch", pin.split("==")[1], []) for [pin] in pins.values())]:
        content = tmp_path / f"{name}-{version}"
        content.mkdir()
        write_dist_info(content, name, Metadata(version, tuple(requires), ""))
        (content / f"{name}-{version}.dist-info/WHEEL").write_text("Wheel-Version: 1.0\n")
        Path(shutil.make_archive(content, "zip", content)).rename(f"{content}-py3-none-any.whl")
    venv.create(tmp_path / "venv", with_pip=True)
    pip = [tmp_path / "venv/bin/pip", "install", "--no-index", "--find-links", tmp_path]
    failed = machine.run(*pip, "vllm==0.13.0", "vllm-ascend==0.13.0")
    assert "ResolutionImpossible" in failed.stderr
    answer = machine.ask("explain", "--plugin=0.11.0", "--vllm=0.11.0", log=failed.stdout + failed.stderr)
    first, second, *_ = (line for line in answer["fixes"][0]["fix"].splitlines() if "-m pip" in line)
    assert first.startswith("VLLM_TARGET_DEVICE=empty") and first.endswith("vllm==0.13.0")
    assert "install vllm-ascend==0.13.0 " in second
    assert codes(machine.ask("doctor")) == []


def test_torch_npu_without_cann(tmp_path):
    machine = Machine(tmp_path, "0.13.0", "0.13.0", LD_LIBRARY_PATH="")
    for name, version in (("torch", "2.8.0"), ("torch_npu", "2.8.0.post2")):
        write_dist_info(machine.front, name, Metadata(version, (), ""))
    assert "cann-missing" in codes(machine.ask("doctor"))
    answer = machine.explain(
        "import ctypes; ctypes.CDLL('libhccl.so')", "libhccl.so: cannot open shared object"
    )
    assert answer["kind"] == "setup" and "set_env.sh" in answer["fixes"][0]["fix"]


def test_a_class_of_the_plugin_that_was_redesigned(tmp_path):
    machine = Machine(tmp_path, "0.24.0rc1", "0.24.0")
    code = "import vllm.config; from vllm_ascend.ops.fused_moe.fused_moe import AscendFusedMoE"
    answer = machine.explain(code, "cannot import name 'AscendFusedMoE'")
    assert "FusedMoE, became a function in vLLM 0.24.0, so no alias is safe" in answer["cause"]
    assert "The last release with it is 0.23.0" in answer["cause"]
    assert "cannot import name 'AscendFusedMoE'" in machine.python(code, shims=True).stderr


def test_a_package_written_for_a_later_vllm(tmp_path):
    machine = Machine(tmp_path, "0.11.0", "0.11.0")
    (machine.cwd / "library.py").write_text("from vllm.utils.torch_utils import get_dtype_size\n")
    answer = machine.explain("import library", "No module named 'vllm.utils.torch_utils'")
    assert (answer["changed_in"], answer["now"]) == ("0.11.1", ["vllm.utils.get_dtype_size"])
    assert answer["shim"] == "utils-not-yet-split"
    machine.works("import library")
