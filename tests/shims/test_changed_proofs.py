import subprocess
from pathlib import Path

import pytest

from tools import changed_proofs

FILES = {
    "shims/shared/runner.py": "",
    "shims/v1_0_0/a.py": "from ..shared.runner import X",
    "shims/v1_0_0/b.py": "",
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


@pytest.mark.parametrize("committed", [True, False])
@pytest.mark.parametrize(
    ("changed", "proved"),
    [
        ("shims/v1_0_0/b.py", ["b"]),
        ("shims/v1_0_0/new.py", ["new"]),
        ("shims/shared/runner.py", ["a"]),
        ("tests/real/shims/parts.py", ["b"]),
        ("tests/real/shims/v1_0_0/test_a.py", ["a"]),
        ("README.md", []),
    ],
)
def test_a_change_calls_for_its_shims_proofs(tmp_path, monkeypatch, capsys, changed, proved, committed):
    monkeypatch.chdir(tmp_path)
    subprocess.run(["git", "init", "-qb", "main"], check=True)
    for name, text in FILES.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text)
    commit()
    with open(changed, "a") as file:
        file.write("\n# edited")
    if committed:
        commit()
    changed_proofs.main()
    assert capsys.readouterr().out.split() == [f"tests/real/shims/v1_0_0/test_{name}.py" for name in proved]
