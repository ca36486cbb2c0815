import json
import subprocess
import sys

import pytest

from ascend_compat import Moved, Shim
from ascend_compat.resolve.loading import Entry


def paste(fix):
    subprocess.run(["bash", "-ec", fix], check=True)


@pytest.mark.parametrize(
    ("value", "code"),
    [
        ("0.18.0", "vllm-version-contradicts"),
        ("", "vllm-version-unparsable"),
        ("main", "vllm-version-unparsable"),
    ],
)
def test_a_wrong_vllm_version(machine, monkeypatch, value, code):
    machine.install("0.20.2", "0.20.2rc1")
    monkeypatch.setenv("VLLM_VERSION", value)
    assert machine.problem(code)["fix"].startswith("unset VLLM_VERSION")


@pytest.mark.parametrize("value", ["0.15.1", "v0.15.1", "0.15.0"])
def test_vllm_version_may_name_the_release_or_the_one_it_patches(machine, monkeypatch, value):
    machine.install("0.15.1+empty", "0.15.0rc1")
    monkeypatch.setenv("VLLM_VERSION", value)
    assert machine.report()["problems"] == []


@pytest.mark.parametrize("value", ["", "mine", "ascend", "ascend_kv_connector, ascend"])
def test_the_fix_for_vllm_plugins_keeps_the_users_own(machine, monkeypatch, value):
    machine.install("0.13.0", "0.13.0")
    monkeypatch.setenv("VLLM_PLUGINS", value)
    fixed = machine.problem("plugin-filtered")["fix"].partition("=")[2]
    assert ("mine" in fixed) == ("mine" in value)
    monkeypatch.setenv("VLLM_PLUGINS", fixed)
    assert machine.report()["problems"] == []


def test_needed_shims_that_are_turned_off(machine, monkeypatch):
    machine.install("0.16.0", "0.14.0rc1")
    machine.catalogue.append(Entry("a", Shim(since="0.16.0", actions=[Moved("vllm.a", to="vllm.b")])))
    monkeypatch.setenv("ASCEND_COMPAT", "0")
    assert machine.problem("shims-off")["fix"] == "export ASCEND_COMPAT=1"


@pytest.mark.parametrize("file", ["vllm.py", "vllm/__init__.py", "vllm_ascend/__init__.py"])
def test_a_shadow_in_the_working_directory(machine, file):
    machine.install("0.13.0", "0.13.0")
    machine.write(machine.cwd / file)
    assert str(machine.cwd / file.partition("/")[0]) in machine.problem("shadowed")["message"]
    report = machine.report()
    assert (report["status"], report["vllm"]["release"]) == ("broken-install", "0.13.0")


def test_the_fix_for_a_shadowing_script_works(machine):
    machine.install("0.13.0", "0.13.0")
    machine.write(machine.cwd / "vllm.py")
    paste(machine.problem("shadowed")["fix"])
    sys.path_importer_cache.clear()
    assert machine.report()["problems"] == []


def test_a_bare_folder_shadows_an_editable_install_only(machine, monkeypatch):
    from importlib.machinery import PathFinder

    class EditableFinder:
        def find_spec(self, name, path=None):
            return PathFinder.find_spec(name, [str(machine.cwd / "vllm")])

    machine.install(None, "0.13.0")
    machine.tree("vllm", "0.13.0", machine.cwd / "vllm")
    monkeypatch.setattr(sys, "meta_path", [*sys.meta_path, EditableFinder()])
    assert f"hides the vLLM at {machine.cwd}/vllm/vllm" in machine.problem("shadowed")["message"]
    machine.install("0.13.0", None)
    sys.path_importer_cache.clear()
    assert machine.report()["problems"] == []


def test_an_editable_checkout_that_is_gone(machine):
    machine.install("0.13.0", None)
    origin = {"url": (machine.root / "old place").as_uri(), "dir_info": {"editable": True}}
    machine.write(machine.metadata("vllm_ascend", "0.13.0") / "direct_url.json", json.dumps(origin))
    problem = machine.problem("checkout-moved")
    assert f"{machine.root}/old place" in problem["message"]
    assert "pip install -e" in problem["fix"]


def test_a_checkout_that_moved_to_another_commit(machine):
    machine.install("0.1.dev1+g72506c983", "0.13.0")
    machine.write(machine.site / ".git/HEAD", "72506c983".ljust(40, "0"))
    machine.tree("vllm_ascend", "0.13.0", machine.root / "plugin")
    sys.path.insert(0, str(machine.root / "plugin"))
    assert machine.report()["problems"] == []
    machine.write(machine.site / ".git/HEAD", "89a77b108".ljust(40, "0"))
    assert machine.report()["vllm"]["release"] == "0.16.0"
    assert machine.problem("checkout-moved")["fix"].endswith(f"-e '{machine.site}'")


@pytest.mark.parametrize("name", ["vllm", "vllm_npu"])
def test_the_fix_for_two_sets_of_metadata_keeps_the_right_one(machine, name):
    machine.install("0.13.0", "0.13.0")
    machine.write(machine.metadata(name, "0.11.0") / "top_level.txt", "vllm\n")
    paste(machine.problem("duplicate-metadata")["fix"])
    assert machine.report()["problems"] == []
    assert (machine.site / "vllm-0.13.0.dist-info").is_dir()


def test_what_strict_refuses_is_a_problem(machine, monkeypatch):
    machine.install("0.16.0", "0.13.0")
    assert machine.report()["problems"] == []
    monkeypatch.setenv("ASCEND_COMPAT_STRICT", "1")
    assert "ASCEND_COMPAT_STRICT refuses" in machine.problem("strict")["message"]
