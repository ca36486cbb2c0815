"""Runs the printed commands with pip, on local indexes of empty wheels that have the releases' requirements.

As in public, the main index lacks torch's `+cpu` builds, Huawei's daily builds and the later triton-ascend.
vLLM is a wheel here, with what its build for no device brings: some torch, and triton.
"""

import os
import re
import shlex
import subprocess
import sys
import venv
import zipfile
from dataclasses import replace
from importlib.metadata import distributions

import pytest
from packaging.specifiers import SpecifierSet
from packaging.version import Version

from ascend_compat.doctor.commands import Host, plugin_for, torch_pins
from ascend_compat.doctor.recipes import install_pair
from ascend_compat.doctor.record import load_record

PLUGINS, VLLM = load_record().plugins, load_record().vllm
QUICK = [("0.23.0.post1", "0.24.0")]
NATIVE = [(name, row.vllm) for name, row in PLUGINS.items() if plugin_for(row.vllm) == name]


def publish(index, name, version, *requires):
    stem = f"{name.replace('-', '_')}-{version}"
    (index / name).mkdir(parents=True, exist_ok=True)
    lines = ["Metadata-Version: 2.1", f"Name: {name}", f"Version: {version}"]
    with zipfile.ZipFile(index / name / f"{stem}-py3-none-any.whl", "w") as wheel:
        wheel.writestr(
            f"{stem}.dist-info/METADATA", "\n".join(lines + [f"Requires-Dist: {each}" for each in requires])
        )
        wheel.writestr(
            f"{stem}.dist-info/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any"
        )
        wheel.writestr(f"{stem}.dist-info/RECORD", "")
    links = (f'<a href="{file.name}">{file.name}</a>' for file in (index / name).glob("*.whl"))
    (index / name / "index.html").write_text("<!DOCTYPE html>" + "".join(links))


@pytest.fixture(scope="module")
def indexes(tmp_path_factory):
    top = tmp_path_factory.mktemp("indexes")
    main, cpu, huawei = top / "main", top / "cpu", top / "huawei"
    for plugin in PLUGINS.values():
        publish(main, "vllm-ascend", plugin.version, *(name + rule for name, rule in plugin.requires.items()))
        pins = {name: Version(rule.lstrip("=")) for name, rule in torch_pins(plugin.requires).items()}
        torch = pins["torch"].base_version
        publish(main, "torch", torch)
        publish(cpu, "torch", f"{torch}+cpu")
        for name in ("torchvision", "torchaudio"):
            publish(main, name, pins[name], f"torch=={torch}")
        npu = pins["torch-npu"]
        publish(huawei if npu.is_devrelease or npu.local else main, "torch-npu", npu, f"torch=={torch}+cpu")
        if triton := plugin.requires.get("triton-ascend", "").lstrip("="):
            publish(main if triton == "3.2.0" else huawei, "triton-ascend", triton)
    for version, row in VLLM.items():
        publish(
            main, "vllm", version, "torch", "triton", "numpy", f"transformers{row.requires['transformers']}"
        )
    rules = ",".join(row.requires.get("transformers", "") for row in [*PLUGINS.values(), *VLLM.values()])
    for version in {*re.findall(r"[>=]=([\d.]+)(?=,|$)", rules), "5.99"}:
        publish(main, "transformers", version)
    for name, rule in (each for row in PLUGINS.values() for each in row.others.items()):
        for version in ("0.1", *re.findall(r"[>=]=([\w.+]+)", rule)):
            publish(main, name, version)
    for name, version in (("numpy", "1.26.4"), ("numpy", "2.3.0"), ("triton", "3.6.0"), ("torch", "2.99.0")):
        publish(main, name, version)
    return main, cpu, huawei


def run(line, indexes, prefix):
    main, cpu, huawei = (each.as_uri() for each in indexes)
    line = re.sub(
        r"https://download.pytorch.org\S*", cpu, re.sub(r"https://\S*/ascend/repos\S*", huawei, line)
    )
    line = re.sub(r"git\+\S*/vllm@v", "vllm==", line).replace("--no-binary vllm ", "")
    words = shlex.split(line.partition("python -m pip ")[2])
    variables = {"PIP_INDEX_URL": main, "PIP_CONFIG_FILE": os.devnull, "PIP_DISABLE_PIP_VERSION_CHECK": "1"}
    pip = [sys.executable, "-m", "pip", "--python", prefix / "bin/python"]
    return subprocess.run([*pip, *words], env=variables, capture_output=True, text=True)


@pytest.mark.parametrize(
    ("plugin", "vllm"), [*QUICK, *(pytest.param(*pair, marks=pytest.mark.sources) for pair in NATIVE)]
)
def test_a_recipe_ends_in_the_plugins_stack(indexes, tmp_path, plugin, vllm):
    venv.create(tmp_path, symlinks=True)
    for line in install_pair(plugin, vllm, Host()).commands:
        if "-m pip" in line:
            done = run(line, indexes, tmp_path)
            assert done.returncode == 0, done.stderr
    there = {
        each.name: each.version for each in distributions(path=map(str, tmp_path.glob("lib/*/site-packages")))
    }
    assert (there["vllm"], there["vllm-ascend"]) == (vllm, plugin) and "triton" not in there
    for name, rule in PLUGINS[plugin].requires.items():
        assert SpecifierSet(rule).contains(there[name], prereleases=True), name


def test_the_bare_command_does_not_resolve_there_and_explain_says_why(indexes, tmp_path):
    venv.create(tmp_path, symlinks=True)
    done = run("python -m pip install vllm-ascend==0.23.0.post1", indexes, tmp_path)
    explain = [sys.executable, "-m", "ascend_compat", "explain"]
    said = subprocess.run(explain, input=done.stdout + done.stderr, capture_output=True, text=True).stdout
    assert done.returncode and "PIP_EXTRA_INDEX_URL" in said and "huaweicloud" in said


def test_a_move_of_vllm_alone_keeps_a_working_stack_and_can_be_undone(indexes, tmp_path, monkeypatch):
    def versions():
        site = map(str, tmp_path.glob("env/lib/*/site-packages"))
        return {each.name: each.version for each in distributions(path=site)}

    def follow(lines):
        for line in (line for line in lines if "-m pip" in line):
            command, _, file = line.rpartition("|| ")[2].partition(" > ")
            done = run(command, indexes, tmp_path / "env")
            assert done.returncode == 0, done.stderr
            if file:
                (tmp_path / file).write_text(done.stdout)

    monkeypatch.chdir(tmp_path)
    venv.create(tmp_path / "env", symlinks=True)
    # Its triton-ascend is not the one that the plugin pins, as in the plugin's images.
    stack = "torch==2.10.0 transformers==5.5.4 triton triton-ascend==3.2.0 numpy==1.26.4"
    follow([f"python -m pip install --no-deps vllm==0.30.0 vllm-ascend==0.30.0rc2 {stack}"])
    before = versions()
    host = Host(plugin="0.30.0rc2", vllm="0.30.0", packages={"triton": "3.6.0", "triton-ascend": "3.2.0"})
    choice = install_pair("0.30.0rc2", "0.32.0", host)
    follow(choice.commands)
    moved = {name: version for name, version in versions().items() if before.get(name, version) != version}
    assert moved == {
        "vllm": "0.32.0",
        "transformers": PLUGINS["0.30.0rc2"].requires["transformers"].lstrip("="),
    }
    follow(choice.undo)
    assert versions().items() >= before.items()


def test_a_triton_ascend_that_pip_would_overwrite_is_put_back_as_it_was():
    host = Host(plugin="0.30.0rc2", vllm="0.30.0", packages={"triton-ascend": "3.2.0"})
    assert "triton-ascend===3.2.0 " in install_pair("0.30.0rc2", "0.31.0", host).commands[-1]
    on_arm = install_pair("0.30.0rc2", "0.31.0", replace(host, processor="aarch64"))
    assert "triton" not in on_arm.script
