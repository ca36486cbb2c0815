"""A small matrix and catalogue. These tests are of the book-keeping, so no release is run."""

import json
import shutil
import sys
from functools import partial
from pathlib import Path
from types import SimpleNamespace

import pytest
import yaml

from ascend_compat import cli
from ascend_compat.errors import CompatError
from ascend_compat.matrix import running
from ascend_compat.resolve import catalogue, features, own_code
from ascend_compat.verify.judge import Wrong
from ascend_compat.verify.process import Failure
from ascend_compat.verify.result import Result, outcome_of
from ascend_compat.verify.stack import stack_for

MATRIX = """
schema: 2
vllm: {0.14.1: {}, 0.15.0: {}, 0.16.0: {}}
plugins: {0.14.0rc1: {vllm: 0.14.1}, 0.15.0rc1: {vllm: 0.15.0}}
pairs:
  - {plugin: 0.14.0rc1, vllm: 0.14.1}
  - {plugin: 0.14.0rc1, vllm: 0.15.0}
  - {plugin: 0.14.0rc1, vllm: 0.16.0}
"""
FEATURES = ("dense", "lora", "moe", "v2_runner", "rfork")  # the last cannot be run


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
        self.acting = {}  # by feature: the shims that act in its run, if not `toy`
        self.more = {}  # by feature: further fields of its result
        self.launches = []

    def shim(self, name, fields='since="0.16.0", actions=[Moved("vllm.a", to="vllm.b")]'):
        (self.shims / "v0_16_0").mkdir(exist_ok=True)
        text = f"from ascend_compat import Moved, Setting, Shim\nSHIM = Shim({fields})\n"
        (self.shims / "v0_16_0" / f"{name}.py").write_text(text)

    def write(self, name, text):
        """Write a file of the toy package, such as `apply/engine.py`."""
        (self.file.parent / name).parent.mkdir(parents=True, exist_ok=True)
        (self.file.parent / name).write_text(text)

    def run_scenarios(self, env, names):
        for name in names:
            launch = (env.vllm, name, env.chip) if env.chip else (env.vllm, name)
            self.launches.append(launch)
            outcome = self.outcomes.get(launch)
            error = outcome() if callable(outcome) else outcome
            judged = not isinstance(error, CompatError)
            result = (
                "same"
                if error is None
                else outcome_of(Wrong(error) if "wrong" in str(error) else Failure(error))
            )
            acted = self.acting.get(name, ("toy",)) if env.vllm == "0.16.0" else ()
            text = error and str(error)
            yield Result(
                name,
                not error,
                text,
                Path("the.log"),
                1.0,
                None,
                result if judged else "unproved",
                acted,
                judged,
                wrong_output="wrong output" in str(error),
                **self.more.get(name, {}),
            )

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
    (tmp_path / "features").mkdir()
    for name in FEATURES:
        shutil.copy(features.data_path("features") / f"{name}.py", tmp_path / "features")
    monkeypatch.setattr(features, "data_path", lambda name: tmp_path / name)
    monkeypatch.setattr(own_code, "data_path", lambda name: tmp_path / name)
    stack = stack_for([], [])

    def environment(plugin, vllm, chip=None):
        return SimpleNamespace(vllm=vllm, stack=stack, chip=chip, on_chip=partial(environment, plugin, vllm))

    monkeypatch.setattr(running, "environment", environment)
    monkeypatch.setattr(running, "run_scenarios", bench.run_scenarios)
    monkeypatch.setattr(running, "examine", lambda *releases: {"open": tuple(bench.uncovered)})
    bench.shim("toy")
    features.feature_files.cache_clear()
    yield bench
    features.feature_files.cache_clear()
