"""`new --prove` on real releases, with our own shims off."""

import json
import os
import subprocess
import sys

import pytest

from tests.conftest import ROOT

pytestmark = pytest.mark.real


def run(*words, **variables):
    command = [sys.executable, "-m", *map(str, words)]
    return subprocess.run(command, env=os.environ | variables, cwd=ROOT, capture_output=True, text=True)


def prove(plugin, vllm, folder):
    sides = ["--plugin", plugin, "--new", vllm, "--output", folder]
    done = run("ascend_compat", "new", "--prove", "--no-shims", "--scenario=dense", "--format=json", *sides)
    assert done.stdout, done.stderr
    return done.returncode, json.loads(done.stdout)


@pytest.mark.parametrize(("plugin", "vllm"), [("0.17.0rc1", "0.18.0"), ("0.35.0rc1", "0.36.0")])
def test_it_leaves_shims_that_work_and_tests_that_prove_them(tmp_path, plugin, vllm):
    folder = tmp_path / "my shims"
    status, report = prove(plugin, vllm, folder)
    kept = [each for each in report["shims"] if each["file"].startswith("shims/")]
    assert (status, report["passed"]) == (0, True) and {each["state"] for each in kept} == {"complete"}
    assert "with the same device calls" in (folder / "pull_request.md").read_text()

    verify = ["ascend_compat", "verify", "--no-shims", "--plugin", plugin, "--vllm", vllm, "--scenario=dense"]
    assert run(*verify).returncode == 1
    assert run(*verify, ASCEND_COMPAT_SHIMS=str(folder)).returncode == 0

    tests = ["pytest", "-m", "real", "--strict-proofs", "tests/real/conftest.py", folder / "tests"]
    done = run(*tests, ASCEND_COMPAT_SHIMS=str(folder), ASCEND_COMPAT_SKIP="built-in")
    assert done.returncode == 0 and f"{len(kept)} passed" in done.stdout, done.stdout


def test_it_says_what_needs_a_person(tmp_path):
    status, report = prove("0.14.0rc1", "0.15.0", tmp_path)
    blocker = report["needs"][0]
    assert (status, report["passed"]) == (1, False) and blocker["what"].startswith("dense")
    assert blocker["upstream"] and blocker["lines"][0].startswith("vllm_ascend/")
