"""Some job of the workflows runs every test, and proposes every generated page."""

import json
import re
from pathlib import Path

import yaml

from ascend_compat.matrix.pages import PAGES
from tools import changed_proofs

ROOT = Path(__file__).parents[1]


def steps(workflow):
    jobs = yaml.safe_load((ROOT / ".github/workflows" / workflow).read_text())["jobs"]
    return [step for job in jobs.values() for step in job["steps"]]


def commands(workflow):
    return [step["run"] for step in steps(workflow) if "run" in step]


def test_every_test_file_is_run_by_some_job(monkeypatch, capsys):
    monkeypatch.chdir(ROOT)
    assert {"pytest --no-skips", "pytest -m sources"} <= set(commands("tests.yml"))
    assert commands("proofs.yml")[-1].endswith("xargs pytest -m real --strict-proofs --no-skips")
    changed_proofs.main(["--jobs", "--all"])
    listed = {Path(file) for job in json.loads(capsys.readouterr().out) for file in job["files"].split()}
    # The two commands of tests.yml take all that is not marked `real`.
    marks_real = re.compile(r"mark\.real\b|^from tests\.real(\.harness)? import", re.MULTILINE)
    real = {file for file in Path("tests").rglob("test_*.py") if marks_real.search(file.read_text())}
    assert Path("tests/real/test_guard.py") in real and real <= listed


def test_a_job_with_a_replay_gets_the_clones_that_it_needs(monkeypatch):
    monkeypatch.chdir(ROOT)
    (step,) = (step for step in steps("proofs.yml") if step.get("if") == "matrix.job.clones")
    assert "VLLM_CLONE=" in step["run"] and "VLLM_ASCEND_CLONE=" in step["run"]
    (job,) = changed_proofs.jobs([changed_proofs.PROOFS / "v0_22_0/test_expert_map_manager.py"])
    assert job["clones"]


def test_no_skips_fails_a_test_that_would_be_skipped(toy_site):
    toy_site.write("conftest.py", (ROOT / "tests/conftest.py").read_text())
    toy_site.write("test_it.py", "import pytest\ndef test(): pytest.skip('no clone')")
    said = toy_site.output("-m", "pytest", "--no-skips", toy_site.folder)
    assert said.startswith("failed") and "no clone" in said


def test_each_change_is_tried_on_the_readmes_pair():
    pair = re.search(r"--plugin \S+ --vllm \S+", (ROOT / "tools/demo.sh").read_text())[0]
    assert any(pair in command for command in commands("tests.yml"))
    assert all(version in (ROOT / "README.md").read_text() for version in pair.split()[1::2])


def test_the_matrix_workflow_proposes_every_generated_page():
    (step,) = (step for step in steps("matrix.yml") if step.get("id") == "propose")
    paths = step["with"]["add-paths"].split()
    assert [page for page in PAGES if not any(map(Path(page).is_relative_to, paths))] == []
