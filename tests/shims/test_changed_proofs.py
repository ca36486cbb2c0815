import json
import subprocess
from pathlib import Path

import pytest

from tools import changed_proofs

FILES = {
    "shims/shared/runner.py": "",
    "shims/v1_0_0/a.py": "from ..shared.runner import X",
    "shims/v1_0_0/b.py": "SHIM = Shim(actions=[1])",
    "tests/real/test_guard.py": "",
    "tests/real/shims/parts.py": "",
    "tests/real/shims/v1_0_0/test_a.py": "",
    "tests/real/shims/v1_0_0/test_b.py": "from tests.real.shims import parts",
    "README.md": "",
}


def commit():
    subprocess.run(["git", "add", "."], check=True)
    subprocess.run(
        ["git", "-c", "user.name=a", "-c", "user.email=a@example.com", "commit", "-qm", "a"], check=True
    )


@pytest.fixture
def clone(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    subprocess.run(["git", "init", "-qb", "main"], check=True)
    for name, text in FILES.items():
        write(name, text)
    commit()


def write(name, text):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(text)


@pytest.mark.parametrize("committed", [True, False])
@pytest.mark.parametrize(
    ("changed", "text", "proved"),
    [
        ("shims/v1_0_0/b.py", "SHIM = Shim(actions=[2])", ["b"]),
        ("shims/v1_0_0/b.py", '"""Why."""\nSHIM = Shim(actions=[1], broken=["lora"])  # as before', []),
        ("tests/real/shims/v1_0_0/test_new.py", "", ["new"]),
        ("shims/shared/runner.py", "X = 1", ["a"]),
        ("shims/shared/runner.py", "# a comment", []),
        ("tests/real/shims/parts.py", "X = 1", ["b"]),
        ("tests/real/shims/v1_0_0/test_a.py", "X = 1", ["a"]),
        ("README.md", "more", []),
    ],
)
def test_a_change_of_behaviour_calls_for_its_shims_proofs(clone, capsys, changed, text, proved, committed):
    write(changed, text)
    if committed:
        commit()
    changed_proofs.main([])
    assert capsys.readouterr().out.split() == [f"tests/real/shims/v1_0_0/test_{name}.py" for name in proved]


@pytest.mark.parametrize(
    ("changed", "jobs"),
    [
        ("ascend_compat/apply/engine.py", ["v1_0_0", "test_guard"]),
        ("ascend_compat/verify/standin/ops/moe.py", ["v1_0_0", "test_guard"]),
        ("ascend_compat/doctor/report.py", ["test_guard"]),
        ("shims/v1_0_0/b.py", ["v1_0_0"]),
        ("README.md", []),
    ],
)
def test_the_workflow_runs_what_a_change_may_break(clone, capsys, changed, jobs):
    write(changed, "X = 1")
    changed_proofs.main(["--jobs"])
    assert [job["name"] for job in json.loads(capsys.readouterr().out)] == jobs


def test_a_limit_keeps_the_newest_releases_and_names_the_rest(clone, capsys):
    old, new = (f"tests/real/shims/{release}/test_x.py" for release in ("v1_9_0", "v1_10_0"))
    write(old, "")
    write(new, "")
    changed_proofs.main(["--most", "1"])
    out, err = capsys.readouterr()
    assert out.split() == [new] and "NOT RUN HERE" in err and old in err
