"""A small matrix and catalogue. These tests are of the book-keeping, so no release is run."""

import json
import sys
from pathlib import Path

import pytest
import yaml

from ascend_compat import cli
from ascend_compat.matrix import running
from ascend_compat.resolve import catalogue
from ascend_compat.verify.scenarios import Result

MATRIX = """
schema: 1
vllm: {0.14.1: {}, 0.15.0: {}, 0.16.0: {}}
plugins: {0.14.0rc1: {vllm: 0.14.1}, 0.15.0rc1: {vllm: 0.15.0}}
pairs:
  - {plugin: 0.14.0rc1, vllm: 0.14.1, status: native}
  - {plugin: 0.14.0rc1, vllm: 0.15.0, status: unverified}
  - {plugin: 0.14.0rc1, vllm: 0.16.0, status: unverified}
"""


class Bench:
    def __init__(self, folder, capsys):
        self.file = folder / "version_matrix.yaml"
        self.file.write_text(MATRIX)
        self.shims = folder / "shims"
        self.shims.mkdir()
        (self.shims / "__init__.py").touch()
        self.capsys = capsys
        self.outcomes = {}  # by (vLLM, scenario): an error's text, or a function to call during the run
        self.uncovered = []
        self.launches = []

    def shim(self, name, fields='since="0.16.0", actions=[Moved("vllm.a", to="vllm.b")]'):
        (self.shims / "v0_16_0").mkdir(exist_ok=True)
        text = f"from ascend_compat import Moved, Shim\nSHIM = Shim({fields})\n"
        (self.shims / "v0_16_0" / f"{name}.py").write_text(text)

    def run_scenario(self, env, name):
        self.launches.append((env, name))
        outcome = self.outcomes.get((env, name))
        error = outcome() if callable(outcome) else outcome
        return Result(name, error is None, error, Path("the.log"), 1.0)

    def command(self, *args):
        for name in [name for name in sys.modules if name.startswith(f"{catalogue.GROUP}.v0_16_0.toy")]:
            del sys.modules[name]
        self.launches.clear()
        self.capsys.readouterr()
        status = cli.main(["matrix", "--file", str(self.file), *map(str, args)])
        self.out, self.err = self.capsys.readouterr()
        return status

    def cell(self, vllm="0.16.0"):
        self.command("--format", "json", "--vllm", vllm)
        return json.loads(self.out)["cells"][0]

    def row(self, vllm="0.16.0"):
        return next(row for row in yaml.safe_load(self.file.read_text())["pairs"] if row["vllm"] == vllm)

    def edit(self, vllm="0.16.0", **fields):
        document = yaml.safe_load(self.file.read_text())
        next(row for row in document["pairs"] if row["vllm"] == vllm).update(fields)
        self.file.write_text(yaml.safe_dump(document, sort_keys=False))


@pytest.fixture
def bench(tmp_path, monkeypatch, capsys):
    bench = Bench(tmp_path, capsys)
    catalogue.load_catalogue()  # so that the toy folder does not become the package of the real shims
    monkeypatch.delenv("ASCEND_COMPAT_SKIP", raising=False)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    monkeypatch.setattr(catalogue, "data_path", lambda name: bench.shims)
    monkeypatch.setattr(running, "environment", lambda plugin, vllm: vllm)
    monkeypatch.setattr(running, "run_scenario", bench.run_scenario)
    monkeypatch.setattr(running, "uncovered_features", lambda *releases: list(bench.uncovered))
    bench.shim("toy")
    return bench
