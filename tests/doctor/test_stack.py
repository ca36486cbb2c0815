import platform

import pytest


@pytest.fixture
def server(machine, monkeypatch):
    """vllm-ascend 0.13.0 with all that it asks for."""
    machine.install(None, "0.13.0")
    machine.tree("vllm", "0.13.0")
    machine.metadata("vllm", "0.13.0", "Requires-Dist: torch==2.9.0")
    toolkit = machine.root / "Ascend/ascend-toolkit"
    machine.write(toolkit / "set_env.sh")
    machine.write(toolkit / "latest/lib64/libhccl.so")
    monkeypatch.setenv("LD_LIBRARY_PATH", str(toolkit / "latest/lib64"))
    monkeypatch.setenv("ASCEND_HOME_PATH", str(toolkit / "latest"))

    def install(torch="2.8.0+cpu", torch_npu="2.8.0.post2", cann="8.5.0", python="3.11.7"):
        machine.metadata("torch", torch)
        machine.metadata("torch_npu", torch_npu)
        info = f"package_name=Ascend-cann-toolkit\ninnerversion=V1\nversion={cann}\n"
        machine.write(toolkit / "latest/aarch64-linux/ascend_toolkit_install.info", info)
        monkeypatch.setattr(platform, "python_version", lambda: python)
        return machine

    return install


def test_vllms_own_torch_pin_is_no_problem(server):
    report = server().report()
    assert report["problems"] == []
    assert report["stack"] == {
        "python": "3.11.7",
        "torch": "2.8.0+cpu",
        "torch_npu": "2.8.0.post2",
        "cann": "8.5.0",
    }


@pytest.mark.parametrize(
    ("wrong", "code", "fix"),
    [
        ({"torch": "2.9.0"}, "torch-mismatch", "install torch==2.8.0"),
        ({"torch": "2.9.0", "torch_npu": "2.9.0"}, "torch-mismatch", "torch==2.8.0 torch-npu==2.8.0.post2"),
        ({"cann": "8.5.RC1"}, "cann-mismatch", "CANN 8.5.0"),
        ({"cann": "8.3.RC2"}, "cann-mismatch", "CANN 8.5.0"),
        ({"python": "3.13.1"}, "python-mismatch", "python3.11 -m venv"),
    ],
)
def test_what_does_not_fit(server, wrong, code, fix):
    assert fix in server(**wrong).problem(code)["fix"]


def test_cann_that_was_not_sourced_or_is_missing(server, monkeypatch):
    machine = server()
    monkeypatch.delenv("LD_LIBRARY_PATH")
    script = machine.root / "Ascend/ascend-toolkit/set_env.sh"
    assert machine.problem("cann-missing")["fix"] == f"source {script}"
    script.unlink()
    assert machine.problem("cann-missing")["fix"].startswith("# install CANN 8.5.0")


def test_the_cpu_stand_in_needs_no_cann(server, monkeypatch):
    monkeypatch.delenv("LD_LIBRARY_PATH")
    assert server(torch_npu="0+standin").report()["problems"] == []


def test_torchvision_goes_with_torch(server):
    machine = server()
    machine.metadata("torchvision", "0.24.0")
    assert "torchvision==0.23.0" in machine.problem("torch-mismatch")["fix"]


@pytest.mark.parametrize(
    ("name", "version", "wanted"), [("numpy", "2.2.6", "numpy<2.0.0"), ("transformers", "5.1.0", "<5")]
)
def test_a_dependency_outside_what_the_pair_asks(server, name, version, wanted):
    machine = server()
    machine.metadata(name, version)
    assert wanted in machine.problem(f"{name}-mismatch")["fix"]


def test_following_vllm_against_the_plugins_pin_is_no_problem(machine):
    machine.released("0.32.0", "0.30.0rc2").metadata("transformers", "5.17.0")
    assert machine.report()["problems"] == []


@pytest.mark.parametrize(
    ("requires", "on_disk", "broken"), [([], 4, True), (["triton"], 4, False), (["triton"], 5, True)]
)
def test_triton_may_lie_only_under_a_triton_ascend_that_asks_for_it(server, requires, on_disk, broken):
    machine = server()
    machine.metadata("triton", "3.6.0")
    info = machine.metadata("triton_ascend", "3.2.0", *(f"Requires-Dist: {each}" for each in requires))
    machine.write(info / "RECORD", "triton/__init__.py,sha256=x,4\n")
    machine.write(machine.site / "triton/__init__.py", "#" * on_disk)
    assert [each["code"] for each in machine.report()["problems"]] == ["triton-broken"] * broken


def test_a_triton_folder_with_no_code(server):
    machine = server()
    machine.write(machine.site / "torch/__init__.py")
    machine.write(machine.site / "triton/backends/left.txt")
    assert machine.problem("triton-broken")["fix"].startswith("rm -r '")


def test_a_build_without_its_operators_or_for_another_chip(server, monkeypatch):
    machine, plugin = server(), "vllm_ascend"
    machine.write(machine.site / plugin / "_build_info.py", "__device_type__ = 'A2'")
    assert "vllm_ascend_C and no _cann_ops_custom" in machine.problem("operators-missing")["message"]
    machine.write(machine.site / plugin / "vllm_ascend_C.cpython-311.so")
    machine.write(machine.site / plugin / "_cann_ops_custom/vendors/x")
    assert machine.report()["problems"] == []

    monkeypatch.setenv("SOC_VERSION", "ascend910b1")  # the image's, where the card is an A3
    machine.write(machine.root / "pci/0000:01/vendor", "0x19e5\n")
    machine.write(machine.root / "pci/0000:01/device", "0xd803\n")
    fix = machine.problem("chip-mismatch")["fix"]
    assert "SOC_VERSION=ascend910_9391 " in fix and "vllm-ascend:v0.13.0-a3" in fix


@pytest.mark.parametrize(
    ("name", "version", "lines", "moves_to"),
    [
        ("verl", "0.6.0", ['Requires-Dist: vllm<=0.9.1,>=0.7.3; extra == "vllm"'], "vllm@v0.9.1"),
        ("verl", "0.7.0", ['Requires-Dist: vllm>=0.8; extra == "vllm"'], None),
        ("vllm_omni", "0.18.0", [], "vllm==0.18.0"),
        ("ms_swift", "9.0", ["", "| vllm | >=0.14.1 | 0.23.0 |"], "vllm==0.14.1"),
        ("lmcache", "0.5.6", ["Requires-Dist: torch"], None),
    ],
)
def test_the_range_that_a_framework_declares(server, name, version, lines, moves_to):
    machine = server()
    machine.metadata(name, version, *lines)
    assert (
        moves_to in machine.problem("framework-mismatch")["fix"]
        if moves_to
        else not machine.report()["problems"]
    )


def test_a_plugin_from_before_the_matrix(machine):
    machine.install("0.7.2", "0.7.1rc1")
    assert "vllm@v0.7.1" in machine.problem("wrong-vllm")["fix"]


def test_a_pair_that_needs_another_cann_says_so(server):
    machine = server()
    machine.write(machine.site / "vllm/_version.py", "__version__ = '0.12.0'")
    [other] = [each for each in machine.report()["nearest"] if each["plugin"] == "0.12.0rc1"]
    assert "CANN 8.3.RC2, where this machine has 8.5.0" in other["commands"][0]
