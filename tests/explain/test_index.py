"""The builder and the reader, on a toy package in three releases."""

import pytest

from ascend_compat.check.syntax.store import Store
from ascend_compat.explain import lookup
from ascend_compat.sources import names as index
from tools.build_index import rows_of

BASE = "class Base:\n    def __init__(self, a, *, b=1):\n        self.size = a\n"
RELEASES = {
    "1": {"old.py": BASE + "def helper(): ...", "envs.py": "TABLE = {'A': 1}\ndef __getattr__(name): ..."},
    "2": {"new/home.py": BASE + "def helper(): ...", "old.py": "from .new.home import *", "_version.py": ""},
    "3": {
        "new/home.py": BASE,
        "child.py": "from vllm.new.home import Base as Parent\nclass Child(Parent): ...",
        "old.py": "if TYPE_CHECKING:\n    from vllm.new.home import Base",
    },
}


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    root = tmp_path_factory.mktemp("releases")
    for release, files in RELEASES.items():
        for name, text in {"__init__.py": "", **files}.items():
            file = root / release / "vllm" / name
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_text(text)
    rows = rows_of((root / release / "vllm" for release in RELEASES), Store(root / "cache"))
    return index.Index(index.write({"vllm": list(RELEASES)}, rows))


@pytest.mark.parametrize(
    ("module", "name", "releases"),
    [
        ("vllm.old", "Base", "12"),
        ("vllm.new", "", "23"),
        ("vllm.new", "home", "23"),
        ("vllm.envs", "A", "1"),
        ("vllm._version", "", ""),
    ],
)
def test_what_can_be_imported(built, module, name, releases):
    assert built.names("vllm", lookup.presence(built, module, name)) == list(releases)


def test_where_a_name_went(built):
    assert lookup.name_homes(built, "vllm.old", "Base", 0b001, 0b100) == ["vllm.new.home.Base"]
    assert lookup.name_homes(built, "vllm.old", "helper", 0b001, 0b100) == []


def test_members_are_inherited_through_an_alias(built):
    classes = lookup.lineage(built, built.named("Child"))
    assert [row.symbol for row in lookup.members(built, classes, "size")] == ["vllm.new.home.Base.size"]
    assert [row.detail for row in lookup.methods(built, classes, "__init__")] == ["self a * b="]
