from pathlib import Path

import pytest

from ascend_compat.draft.plan import plan, with_drafts_aside
from ascend_compat.draft.proving import Outcome
from ascend_compat.resolve.matrix import load_matrix
from ascend_compat.verify.result import Result
from tools import track_upstream

ONE, TWO = "def one(): return 1\n", "def two(x): return 2\n"
PLUGIN = "from vllm.a import one\nfrom vllm.c import two\ntwo(1)"


@pytest.fixture(autouse=True)
def _without_launches(checkout, monkeypatch):
    """A toy starts no engine. tests/real/test_prove.py runs the loop itself."""

    def prove(upgrade, scenarios, say):
        failure = Result("dense", False, "an error", Path("log"), 0)
        return Outcome(with_drafts_aside(plan(upgrade), checkout.root), [failure], [], [])

    monkeypatch.setattr(track_upstream, "prove", prove)


def test_a_change_is_drafted_once_for_the_first_tree_that_has_it(checkout, tmp_path):
    checkout.upgrade(PLUGIN, {"a.py": ONE, "c.py": TWO}, {"b.py": ONE, "c.py": TWO})
    main = checkout.tree(tmp_path / "main", "vllm", {"b.py": ONE, "c.py": TWO.replace("x", "x, y")})
    description = track_upstream.track(str(main), checkout.root)
    assert description.count("## Bridge") == 2 and description.count("| `a-moved` |") == 1
    written = [
        file.relative_to(checkout.root).as_posix() for file in checkout.root.rglob("shims/v*/[at][_w]*.py")
    ]
    assert sorted(written) == ["drafts/shims/v1_2_0/two_changed.py", "shims/v1_1_0/a_moved.py"]
    assert list(load_matrix().pairs) == [("1.0.0rc1", "1.1.0")]


def test_a_quiet_night_changes_nothing(checkout, tmp_path, monkeypatch):
    files = {"a.py": ONE, "c.py": TWO}
    checkout.release("1.0.0", files)
    checkout.release("1.0.0rc1", {"use.py": PLUGIN}, written_for="1.0.0")
    before = checkout.files()
    monkeypatch.setattr(track_upstream, "LIMIT", 30)
    main = str(checkout.tree(tmp_path / "main", "vllm", files))
    assert track_upstream.track(main, checkout.root).endswith("lists the rest.")
    assert checkout.files() == before
