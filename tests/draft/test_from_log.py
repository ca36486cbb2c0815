import pytest

HELPER = "def helper(x):\n    return x + 1\n"
BASE = "class Base:\n    def __init__(self):\n        self.size = 1\n"
# It reaches vLLM in ways that `check` cannot follow.
PLUGIN = """
import vllm.a
class Mine(vllm.a.Base):
    def __init__(self): ...
    def step(self): ...
"""


@pytest.fixture
def drafted(checkout, tmp_path):
    def run(error, old, new, plugin=PLUGIN):
        checkout.upgrade(plugin, {"a.py": old}, new if isinstance(new, dict) else {"a.py": new})
        log = tmp_path / "my launch.log"
        frame = '  File "/x/site-packages/vllm_ascend/use.py", line 3, in run\n    run()'
        log.write_text(f"INFO started\nTraceback (most recent call last):\n{frame}\n{error}\n")
        return checkout.run("new", "--plugin", "1.0.0rc1", "--new", "1.1.0", "--from-log", log)

    return run


def written(checkout):
    return " ".join(" ".join(file.read_text().split()) for file in checkout.root.rglob("shims/v*/*.py"))


@pytest.mark.parametrize(
    ("error", "old", "new", "expected"),
    [
        (
            "ImportError: cannot import name 'helper' from 'vllm.a'",
            BASE + HELPER,
            {"a.py": BASE, "b.py": HELPER},
            'Moved("vllm.a:helper", to="vllm.b")',
        ),
        (
            "AttributeError: 'Mine' object has no attribute 'paused'",
            BASE,
            BASE + "        self.paused = False",
            'Supply("vllm_ascend.use:Mine.paused", False)',
        ),
        (
            "AttributeError: 'Base' object has no attribute 'size'",
            BASE,
            "class Base: ...",
            'Base.size", todo',
        ),
        (
            "TypeError: Mine.step() got an unexpected keyword argument 'n'",
            BASE + "    def step(self): ...",
            BASE + "    def step(self, n=None): ...",
            'Adapt("vllm_ascend.use:Mine.step", drop={"n": None})',
        ),
        (
            "TypeError: helper() got an unexpected keyword argument 'y'",
            BASE + "def helper(x, y=0): ...",
            BASE + HELPER,
            'Adapt("vllm.a:helper", drop={"y": 0})',
        ),
    ],
    ids=["import", "attribute", "member", "override", "call"],
)
def test_it_drafts_for_what_check_missed(checkout, drafted, error, old, new, expected):
    assert drafted(error, old, new) == 0, checkout.err
    assert expected in written(checkout)
    for file in checkout.root.glob("shims/v*/*.py"):
        file.unlink()
    assert checkout.check() == 0


def test_of_what_check_finds_only_the_logs_error_is_drafted(checkout, drafted):
    other = HELPER.replace("helper", "other")
    error = "ImportError: cannot import name 'helper' from 'vllm.a'"
    assert (
        drafted(
            error, HELPER + other, {"a.py": "", "b.py": HELPER + other}, "from vllm.a import helper, other"
        )
        == 0
    )
    assert "vllm.a:helper" in written(checkout) and "other" not in written(checkout)


@pytest.mark.parametrize(
    ("error", "cause"),
    [
        ("ValueError: out of memory", "Write this shim by hand"),
        ("AttributeError: 'Base' object has no attribute 'typo'", "do not differ"),
    ],
)
def test_an_error_that_source_cannot_explain_writes_nothing(checkout, drafted, error, cause):
    assert drafted(error, BASE, BASE + HELPER) == 2
    assert cause in checkout.err and not written(checkout)
