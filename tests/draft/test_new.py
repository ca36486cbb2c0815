import ast
import re
import shutil
import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ascend_compat.draft import code
from ascend_compat.resolve.catalogue import load_catalogue
from ascend_compat.resolve.matrix import load_matrix
from ascend_compat.resolve.probe import hold

HELPER = "def helper(x):\n    return x + 1\n"
IMPORTS = "from vllm.a import helper"
MOVE = {"plugin": IMPORTS, "old": {"a.py": HELPER}, "new": {"b.py": HELPER}}
BASE = "from abc import ABC, abstractmethod\nclass Base(ABC):\n"
CHILD = "from vllm.a import Base\nclass Mine(Base):\n"


@pytest.mark.parametrize(
    ("plugin", "old", "new"),
    [
        MOVE.values(),
        (IMPORTS, {"a.py": HELPER}, {"a.py": "", "b.py": HELPER}),
        ("import vllm.a", {"a.py": HELPER}, {"b.py": "import os\n" + HELPER}),
        ("from vllm import a\na.helper(1)", {"a.py": HELPER}, {"a.py": "", "b.py": HELPER}),
        (IMPORTS + ", Y", {"a.py": HELPER + "Y = 1"}, {"b.py": HELPER, "c.py": "Y = 1"}),
        (
            IMPORTS,
            {"a.py": "from vllm.b import helper", "b.py": HELPER},
            {"a.py": "", "b.py": HELPER + "    x"},
        ),
        (IMPORTS, {"a.py": HELPER}, {"a.py": HELPER.replace("helper", "helpers")}),
        (IMPORTS, {"a.py": HELPER + "    a\n    b\n"}, {"b.py": HELPER + "    a\n    c\n"}),
    ],
    ids=["module", "name", "whole module", "attribute", "split", "re-export", "renamed", "edited"],
)
def test_a_move_is_complete(checkout, plugin, old, new):
    checkout.upgrade(plugin, old, new)
    assert checkout.check() == 1
    (shim,) = checkout.new()
    assert shim["state"] == "complete"
    assert checkout.check() == 0, checkout.out
    test = (checkout.root / shim["test"]).read_text()
    assert ast.parse(test) and f'"{shim["id"]}"' in test and "assert " in test
    assert ("1.0.0rc1", "1.1.0") in load_matrix().pairs
    assert checkout.new() == []


@pytest.mark.parametrize(
    ("plugin", "old", "new", "expected"),
    [
        (
            IMPORTS,
            HELPER,
            {"b.py": HELPER.replace("+", "-")},
            r'"vllm.a:helper", to=todo\(.*guess="vllm.b:helper"',
        ),
        (IMPORTS, HELPER, {}, r'Supply\("vllm.a:helper", todo'),
        ("from vllm.a import USE_X", "USE_X = True", "NO_USE_X = True", r'guess="vllm.a:NO_USE_X"'),
        (
            IMPORTS + "\nhelper(enable=True)",
            "def helper(enable=True): ...",
            "def helper(disable=False): ...",
            r'old: \(enable=True\).*new: \(disable=False\).*rename=\{ ?"enable": todo\(.*guess="disable"',
        ),
        (IMPORTS + "\nhelper(1)", HELPER, "def helper(x, y): ...", r'default=\{"y": todo'),
        (
            IMPORTS + "\nhelper(1, 2)",
            "def helper(x, y): ...",
            HELPER,
            r'order=\["x", "y"\], drop=\{"y": todo',
        ),
        (
            CHILD + "    def step(self): ...\nMine().run()",
            BASE + "    def step(self): ...\n    def run(self): self.step()",
            BASE + "    def step(self, n): ...\n    def run(self): self.step(n=1)",
            r'Adapt\( ?"vllm_ascend.use:Mine.step", drop=\{"n": todo',
        ),
        (
            CHILD + "    pass\nMine()",
            BASE + "    pass",
            BASE + "    @abstractmethod\n    def go(self, x): ...",
            r'old: absent.*new: \(self, x\).*Supply\("vllm_ascend.use:Mine.go", todo',
        ),
    ],
    ids=["changed", "gone", "renamed", "flag", "required", "surplus", "override", "abstract"],
)
def test_whatever_needs_judgement_is_a_draft_that_does_not_load(checkout, plugin, old, new, expected):
    checkout.upgrade(plugin, {"a.py": old}, new if isinstance(new, dict) else {"a.py": new})
    (shim,) = checkout.new()
    assert shim["state"] == "draft"
    assert re.search(expected, " ".join(checkout.text(shim).split())), checkout.text(shim)
    assert checkout.check() == 1  # it runs, because the draft is not among the shims
    assert checkout.new()[0]["state"] == "exists"
    moved = checkout.move_into_place(shim)
    assert checkout.check() == 2
    assert re.search(rf"{re.escape(str(moved))}:\d+: this shim is an unfinished draft", checkout.err)


RECORD = "from dataclasses import dataclass\n@dataclass\nclass Base:\n"
GATED = "\nfrom vllm import __version__\n"
SKIPS = "\n    def __init__(self): ...\nMine().run()"
RUNS = BASE + "    def __init__(self): ...\n    def run(self): ..."
READS = BASE + "    def __init__(self):\n        {}\n    def run(self): return self.paused"


@pytest.mark.parametrize(
    ("plugin", "old", "new", "expected"),
    [
        (IMPORTS + "\nhelper(1, 2)", "def helper(x, y=0): ...", HELPER, 'order=["x", "y"], drop={"y": 0}'),
        (
            CHILD + "    def step(self): ...\nMine().run()",
            BASE + "    def step(self): ...\n    def run(self): self.step()",
            BASE + "    def step(self, *, n=None): ...\n    def run(self, n=None): self.step(n=n)",
            'drop={"n": None}',
        ),
        (CHILD + SKIPS, RUNS, READS.format("self.paused: bool = False"), 'Mine.paused", False)'),
        (CHILD + SKIPS, RUNS, READS.format("self.paused = []"), "build=list, per_instance=True"),
        (
            CHILD + SKIPS,
            RUNS,
            READS.format("self.paused = paused").replace("(self):\n", "(self, paused=0):\n", 1),
            'Mine.paused", 0)',
        ),
        (IMPORTS + "\nhelper(1)", HELPER, "def helper(x, y: int | None): ...", 'default={"y": None}'),
        (
            IMPORTS + "\nhelper(max_size=1)",
            "def helper(max_size: int): ...",
            "def helper(size_limit: int): ...",
            'rename={"max_size": "size_limit"}',
        ),
        (
            CHILD + "    def go(self): self.old_step()\nMine().go()",
            BASE + "    def old_step(self):\n        work()",
            BASE + "    def new_step(self):\n        work()",
            'Renamed("vllm.a:Base.old_step", to="new_step")',
        ),
        (
            CHILD + "    def old_step(self): ...\nMine().run()",
            BASE + "    def old_step(self):\n        work()\n    def run(self): self.old_step()",
            BASE + "    def new_step(self):\n        work()\n    def run(self): self.new_step()",
            'Renamed("vllm_ascend.use:Mine.new_step", to="old_step")',
        ),
        (
            RECORD.replace("Base", "Mine(Base)").replace("@", "from vllm.a import Base\n@") + "    own: int",
            RECORD + "    size: int",
            RECORD + "    size: int\n    extra: int = 0",
            'KeywordOnly("vllm.a:Base")',
        ),
        (
            "import vllm.a\ndef mine(x): ...\nvllm.a.helper = mine",
            "def helper(x): ...\ndef run(): helper(1)",
            "def helper(x, y=0): ...\ndef run(y=0): helper(1, y=y)",
            'Adapt("vllm_ascend.use:mine", drop={"y": 0}, once_imported="vllm_ascend.use")',
        ),
        (
            IMPORTS
            + GATED
            + "def mine(late: bool = False):\n    if __version__ != '1.0.0': helper(late=late)",
            "def helper(): ...",
            "def helper(unrelated=0): ...",
            'drop={"late": False}',
        ),
    ],
    ids=[
        "dropped",
        "added",
        "attribute",
        "container",
        "parameter",
        "optional",
        "renamed",
        "member",
        "override",
        "field",
        "patch",
        "gated",
    ],
)
def test_what_source_settles_needs_no_editing(checkout, plugin, old, new, expected):
    checkout.upgrade(plugin, {"a.py": old}, {"a.py": new})
    (shim,) = checkout.new()
    assert shim["state"] == "untested" and expected in checkout.text(shim), checkout.text(shim)
    assert checkout.check() == 0, checkout.out


@pytest.mark.parametrize("line", ["self.paused = compute()", "self.paused = False; self.paused |= SLOW"])
def test_an_attribute_that_is_computed_needs_judgement(checkout, line):
    checkout.upgrade(CHILD + SKIPS, {"a.py": RUNS}, {"a.py": READS.format(line)})
    assert checkout.new()[0]["state"] == "draft"


@pytest.mark.parametrize("new", [{"b.py": HELPER}, {"a.py": "", "b.py": HELPER}], ids=["module", "name"])
def test_the_test_of_a_move_expects_the_error_that_its_body_raises_without_the_shim(checkout, new):
    checkout.upgrade(IMPORTS, {"a.py": HELPER}, new)
    function = ast.parse((checkout.root / checkout.new()[0]["test"]).read_text()).body[-1]
    expected = {each.arg: each.value.value for each in function.decorator_list[0].keywords}["fails_with"]
    command = [sys.executable, "-S", "-c", ast.unparse(function.body)]
    done = subprocess.run(command, cwd=checkout.cache / "sources/vllm-1.1.0", capture_output=True, text=True)
    assert re.search(expected, done.stderr)


def test_a_finished_draft_covers_its_finding(checkout):
    checkout.upgrade(IMPORTS + "\nhelper(1)", {"a.py": HELPER}, {"a.py": "def helper(x, y: int): ..."})
    (shim,) = checkout.new()
    (checkout.root / shim["file"]).write_text(re.sub(r'todo\(".*"\)', "0", checkout.text(shim)))
    checkout.move_into_place(shim)
    assert checkout.check() == 0


def test_the_versions_and_probes_come_from_the_sources(checkout):
    trees = {"0.9.0": {}, "1.0.0": {"a.py": HELPER}, "1.1.0": {"a.py": HELPER}}
    trees |= {"1.2.0": {"b.py": HELPER}, "1.3.0": {"b.py": HELPER}, "1.4.0": {"c.py": HELPER}}
    for version, files in trees.items():
        checkout.release(version, files)
    either = "try:\n    from vllm.a import helper\nexcept ImportError:\n    from vllm.b import helper"
    for version, text, own in [
        ("1.0.0rc1", IMPORTS, "1.0.0"),
        ("1.0.0", IMPORTS, "1.0.0"),
        ("1.1.0", either, "1.1.0"),
    ]:
        checkout.release(version, {"use.py": text}, written_for=own)
    assert [shim["file"] for shim in checkout.new(new="1.3.0")] == ["shims/v1_2_0/a_moved.py"]
    shim = load_catalogue()[0].shim
    assert (shim.since, shim.until, shim.plugins_from, shim.adapted_in) == (
        "1.2.0",
        "1.4.0",
        "1.0.0rc1",
        "1.1.0",
    )
    for version in trees:
        assert hold(shim.when, "vllm", checkout.cache / f"sources/vllm-{version}/vllm") == shim.span.has_vllm(
            version
        )


def test_a_deletion_does_not_apply_to_releases_from_before_the_code_was_written(checkout):
    checkout.release("0.9.0", {"a.py": ""})
    checkout.upgrade(IMPORTS, {"a.py": HELPER + "Y = 1"}, {"a.py": "Y = 1"})
    assert 'when=[Lacks("vllm.a:helper"), Has("vllm.a:Y")]' in checkout.text(checkout.new()[0])


def test_a_draft_does_not_depend_on_what_is_in_the_cache(checkout, tmp_path):
    checkout.release("0.9.0", {"a.py": ""})
    checkout.upgrade(IMPORTS, {"a.py": HELPER + "Y = 1"}, {"a.py": "Y = 1"})
    checkout.release("1.2.0", {"a.py": HELPER})
    (first,) = checkout.new("--output", tmp_path / "one")
    for name in ("vllm-0.9.0", "vllm-1.2.0"):
        shutil.rmtree(checkout.cache / "sources" / name)
    (second,) = checkout.new("--output", tmp_path / "two")
    assert (tmp_path / "one" / first["file"]).read_text() == (tmp_path / "two" / second["file"]).read_text()


def test_a_change_on_main_is_filed_under_the_next_release(checkout, tmp_path):
    checkout.upgrade(IMPORTS, {"a.py": HELPER}, {"a.py": HELPER})
    main = checkout.tree(tmp_path / "main", "vllm", {"b.py": HELPER})
    assert [shim["file"] for shim in checkout.new(new=main)] == ["shims/v1_2_0/a_moved.py"]
    assert (checkout.check(new=main), load_matrix().pairs) == (0, {})


@pytest.mark.parametrize("label", ["1.1.0.dev1", "1.2.0rc1.dev1"])
def test_a_commit_after_a_tag_is_not_filed_under_that_tag(checkout, tmp_path, label):
    checkout.upgrade(IMPORTS, {"a.py": HELPER}, {"a.py": HELPER})
    main = checkout.tree(
        tmp_path / "main", "vllm", {"b.py": HELPER, "_version.py": f"__version__ = '{label}'"}
    )
    assert [shim["file"] for shim in checkout.new(new=main)] == ["shims/v1_2_0/a_moved.py"]


def test_it_never_overwrites(checkout, tmp_path):
    checkout.upgrade(**MOVE)
    before = checkout.files()
    (shim,) = checkout.new("--output", tmp_path / "out")
    (tmp_path / "out" / shim["file"]).unlink()
    (tmp_path / "out" / shim["test"]).write_text("mine")
    assert checkout.new("--output", tmp_path / "out")[0]["state"] == "exists"
    assert [path.read_text() for path in (tmp_path / "out").rglob("*.py")] == ["mine"]
    assert checkout.files() == before


def test_a_failure_leaves_nothing_behind(checkout):
    checkout.upgrade(**MOVE)
    (checkout.root / "tests").write_text("a file in the way")
    before = checkout.files()
    assert checkout.run("new", "--plugin", "1.0.0rc1", "--new", "1.1.0") == 2
    assert checkout.files() == before


def test_bad_input(checkout, tmp_path):
    checkout.upgrade(**MOVE)
    assert checkout.run("new", "--plugin", "1.0.0rc1", "--old", "1.1.0", "--new", "1.0.0") == 2
    assert "Swap them" in checkout.err
    assert checkout.run("new", "--plugin", checkout.tree(tmp_path, "omni", {}), "--new", "1.1.0") == 2
    assert "shims are for vllm-ascend" in checkout.err
    for words, fix in [(["--no-shims"], "--output"), (["--scenario", "Graph"], "Add --prove")]:
        assert checkout.run("new", "--plugin", "nowhere", *words) == 2 and fix in checkout.err


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.text())
def test_any_text_stays_text_in_generated_code(text):
    value = {text: [text, "x" * 120]}
    module = ast.parse("\n".join([code.docstring(text), code.comment([text]), code.source(value)]).encode())
    assert len(module.body) == 2 and ast.literal_eval(module.body[1].value) == value


@pytest.mark.parametrize(("label", "since"), [("1.1.0rc1.dev3+gabcdef12", "1.1.0"), ("dev", "1.3.0")])
def test_a_vllm_that_is_no_release_costs_no_download(checkout, tmp_path, label, since):
    checkout.upgrade("from vllm.a import f", {"a.py": "def f(): ..."}, {})
    checkout.release("1.2.0", {})
    checkout.release("1.1.0rc1", {}, written_for="1.0.0")
    for name in ("vllm-1.1.0", "vllm-1.2.0", "vllm_ascend-1.1.0rc1"):
        shutil.rmtree(checkout.cache / "sources" / name)
    tree = checkout.tree(
        tmp_path, "vllm", {"b.py": "def f(): ...", "_version.py": f"__version__ = {label!r}"}
    )
    (shim,) = checkout.new(new=tree)
    assert f'since="{since}"' in checkout.text(shim)


def test_a_parameter_called_positions_is_not_taken_for_a_fault_of_position(checkout):
    old, new = "def helper(x, *, positions=None): ...", "def helper(x): ..."
    checkout.upgrade(IMPORTS + "\nhelper(1, positions=None)", {"a.py": old}, {"a.py": new})
    text = checkout.text(checkout.new()[0])
    assert 'drop={"positions": None}' in text and "order=" not in text
