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
from importlib.metadata import distributions

import pytest
from packaging.specifiers import SpecifierSet
from packaging.version import Version

from ascend_compat.doctor.commands import Host, install_pair, plugin_for, torch_pins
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
