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
