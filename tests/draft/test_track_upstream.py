from ascend_compat.resolve.matrix import load_matrix
from tools import track_upstream

ONE, TWO = "def one(): return 1\n", "def two(x): return 2\n"
PLUGIN = "from vllm.a import one\nfrom vllm.c import two\ntwo(1)"


def test_a_change_is_drafted_once_for_the_first_tree_that_has_it(checkout, tmp_path):
    checkout.upgrade(PLUGIN, {"a.py": ONE, "c.py": TWO}, {"b.py": ONE, "c.py": TWO})
    main = checkout.tree(tmp_path / "main", "vllm", {"b.py": ONE, "c.py": TWO.replace("x", "x, y")})
    description = track_upstream.track(str(main), checkout.root)
    assert description.splitlines()[2:5] == [
        "- [x] `shims/v1_1_0/a_moved.py`",
        "- [ ] `shims/v1_2_0/two_changed.py`",
        "",
    ]
    assert len(list(checkout.root.glob("shims/v*/*.py"))) == 2
    assert list(load_matrix().pairs) == [("1.0.0rc1", "1.1.0")]


def test_a_quiet_night_changes_nothing(checkout, tmp_path, monkeypatch):
    files = {"a.py": ONE, "c.py": TWO}
    checkout.release("1.0.0", files)
    checkout.release("1.0.0rc1", {"use.py": PLUGIN}, written_for="1.0.0")
    before = checkout.files()
    main = str(checkout.tree(tmp_path / "main", "vllm", files))
    assert track_upstream.track(main, checkout.root).startswith("No shim is missing.")
    assert checkout.files() == before
    monkeypatch.setattr(track_upstream, "LIMIT", 30)
    assert track_upstream.track(main, checkout.root).endswith("lists the rest.")
