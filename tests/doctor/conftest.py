"""A machine with toy installs. They raise when imported, which doctor must never do."""

import json
import os
import sys

import pytest

from ascend_compat import cli
from ascend_compat.doctor import chips
from ascend_compat.resolve import cann, catalogue, evidence, probe
from ascend_compat.resolve.matrix import load_matrix
from ascend_compat.support import assessment

ENTRY_POINTS = """\
[vllm.general_plugins]
ascend_kv_connector = vllm_ascend:register_connector

[vllm.platform_plugins]
ascend = vllm_ascend:register
"""


class Machine:
    def __init__(self, root, capsys, monkeypatch):
        self.root, self.site, self.cwd = root, root / "site packages", root / "work"
        self.catalogue = []
        self._capsys, self._monkeypatch = capsys, monkeypatch
        self.site.mkdir()
        self.cwd.mkdir()

    def write(self, path, text=""):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
        return path

    def tree(self, package, version, root=None):
        folder = (root or self.site) / package
        self.write(folder / "__init__.py", "raise SystemExit('imported')")
        self.write(folder / "_version.py", f"__version__ = version = '{version}'")
        return folder

    def metadata(self, name, version, *lines):
        info = self.site / f"{name}-{version}.dist-info"
        self.write(info / "METADATA", "\n".join([f"Name: {name}", f"Version: {version}", *lines]))
        if name == "vllm_ascend":
            self.write(info / "entry_points.txt", ENTRY_POINTS)
        return info

    def install(self, vllm, plugin):
        for package, version in (("vllm", vllm), ("vllm_ascend", plugin)):
            if version:
                self.tree(package, version)
                self.metadata(package, version)

    def released(self, vllm, plugin):
        """Toys that are taken for the unedited releases."""
        self.install(vllm, plugin)
        matrix = load_matrix()
        code = {"vllm": matrix.vllm[vllm].code[0], "vllm_ascend": matrix.plugins[plugin].code[0]}
        self._monkeypatch.setattr(evidence, "fingerprint", lambda tree: code[tree.name])
        self._monkeypatch.setattr(assessment, "load_catalogue", lambda *which: catalogue.load_catalogue())
        self._monkeypatch.setattr(probe, "hold", lambda *which: True)
        return self

    def run(self, *options):
        code = cli.main(["doctor", *options])
        return code, self._capsys.readouterr().out

    def report(self, *options):
        code, out = self.run("--format", "json", *options)
        report = json.loads(out)
        assert code == bool(report["problems"])
        return report

    def problem(self, code, *options):
        [problem] = self.report(*options)["problems"]
        assert problem["code"] == code
        return problem


@pytest.fixture
def machine(tmp_path, monkeypatch, capsys):
    machine = Machine(tmp_path, capsys, monkeypatch)
    for name in [name for name in os.environ if name.startswith(("VLLM_", "ASCEND_", "LD_LIBRARY", "SOC_"))]:
        monkeypatch.delenv(name)
    import ascend_compat.cli.doctor  # noqa: F401  (while the real path is in place)

    stdlib = [folder for folder in sys.path if folder and "site-packages" not in folder]
    monkeypatch.setattr(sys, "path", [*stdlib, str(machine.site)])
    monkeypatch.chdir(machine.cwd)
    monkeypatch.setattr(assessment, "load_catalogue", lambda wanted, skip: machine.catalogue)
    monkeypatch.setattr(cann, "PREFIXES", (str(tmp_path / "Ascend"),))
    monkeypatch.setattr(cann, "LOADER_CACHE", tmp_path / "ld.so.cache")
    monkeypatch.setattr(chips, "PCI", tmp_path / "pci")
    return machine


@pytest.fixture
def model(machine):
    def write(config):
        return str(machine.write(machine.root / "my model/config.json", "\ufeff" + json.dumps(config)).parent)

    return write
