"""Breaks that leave every name and signature in place, and imports that are easy to misjudge."""

import pytest

HOLDER = "import torch\nclass Buffer: ...\nclass A:\n    def __init__(self, n: int):\n        self.x{}"
READS = "from vllm.core import A\ndef run(a: A): return a.x"


@pytest.mark.parametrize(
    ("old", "new", "is_a_break"),
    [
        (" = Buffer()", " = torch.zeros(n)", True),
        (" = [torch.zeros(n)]", " = torch.zeros(n)", True),
        (" = n", ": tuple[int, int] = (n, n)", True),
        (": list[int] = []", " = (n,)", False),
        (" = n", ": int | None = None", False),
        (" = n", ": int | list[int] = n", False),
        (" = n", " = unknown()", False),
    ],
)
def test_a_member_that_changes_its_type(breaks, old, new, is_a_break):
    expected = ["behaviour A x"] if is_a_break else []
    assert breaks(READS, HOLDER.format(old), HOLDER.format(new)) == expected


def test_a_parameter_that_changes_its_type(breaks):
    vllm = "def f(a: {0}, b: {0} = None): ...\nclass A:\n    def m(self, c: {0}): ..."
    plugin = "from vllm.core import A, f\nf([1])\nclass B(A):\n    def m(self, c): return c[0]"
    assert breaks(plugin, vllm.format("list[int]"), vllm.format("int")) == [
        "behaviour A.m c",
        "behaviour f a",
    ]


TABLE = "class Table:\n    def add(self, row{}): ...\n    def move(self): ...\n"
BATCH = """#> batch/inputs.py
from vllm.core import Table
class Batch:
    def __init__(self): self.table = Table()
    def step(self): self.table.{}
#> engine.py
def run(batch): batch.step()
"""
STANDS_IN = """from vllm.batch.inputs import Batch
class AscendTable:
    def add(self, row): ...
    def move(self): ...
class Mine(Batch):
    def __init__(self): self.table = AscendTable()
"""


@pytest.mark.parametrize(
    ("table", "call", "expected"),
    [
        (TABLE.format("") + "    def clear(self): ...\n", "clear()", ["attribute-missing Table clear"]),
        (TABLE.format("") + "    def clear(self): ...\n", "move()", []),
        (TABLE.format(", late=0"), "add(1, late=2)", ["override-signature Table.add late"]),
    ],
)
def test_a_class_that_stands_in_without_inheriting(breaks, table, call, expected):
    assert (
        breaks(STANDS_IN, TABLE.format("") + BATCH.format("move()"), table + BATCH.format(call)) == expected
    )


@pytest.mark.parametrize(
    ("line", "patch", "expected"),
    [
        ("torch.cuda.synchronize()", "", ["behaviour f synchronize"]),
        ("torch.ops._C.fused(x)", "", ["behaviour f fused"]),
        ("torch.cuda.synchronize()", "\nimport torch\ntorch.cuda.synchronize = print", []),
        ("if platform.is_cuda(): torch.cuda.synchronize()", "", []),
        ("torch.cuda.is_available()", "", []),
        ("torch.accelerator.get_memory_info()", "", ["behaviour f get_memory_info"]),
    ],
)
def test_a_new_call_of_what_an_npu_lacks(breaks, line, patch, expected):
    vllm = "import torch\ndef f(x):\n    {}"
    assert breaks(f"from vllm.core import f\nf(1){patch}", vllm.format("pass"), vllm.format(line)) == expected


def test_a_dataclass_that_asks_the_card_as_it_is_built(breaks):
    vllm = (
        "import dataclasses, torch\n@dataclasses.dataclass\nclass Snapshot:\n"
        "    def __post_init__(self): self.measure()\n    def measure(self): {}"
    )
    sides = vllm.format("pass"), vllm.format("torch.accelerator.memory_stats()")
    found = breaks("from vllm.core import Snapshot\nSnapshot()", *sides)
    assert found == ["behaviour Snapshot.measure memory_stats"]


def test_an_old_call_that_does_not_bind_hides_no_new_one(breaks):
    plugin = "from vllm.core import Base\nclass Mine(Base):\n    def step(self): pass\nMine().run()"
    vllm = (
        "class Base:\n    def step(self, fast=False): pass\n    def run(self): self.step({})\n"
        "def warm_up(it: Base): it.step(fast=True)"
    )
    assert breaks(plugin, vllm.format(""), vllm.format("fast=True")) == ["override-signature Base.step fast"]
    assert breaks(plugin, vllm.format(""), vllm.format("") + "\nx = 1") == []


FACTORY = """class Factory:
    table = {}
    @classmethod
    def register(cls, name, where):
        if name in cls.table:
            raise ValueError(name)
        cls.table[name] = where
"""


@pytest.mark.parametrize(("first", "fatal"), [("", [True]), ("Factory.table.pop('Pull', None)", [])])
def test_a_name_that_both_sides_register(findings, first, fatal):
    plugin = f"from vllm.core import Factory\ndef connect():\n    {first}\n    Factory.register('Pull', 1)\n"
    plugin += "#> __init__.py\ndef entry():\n    from .use import connect\n    connect()"
    found = findings(plugin, FACTORY, FACTORY + "Factory.register(\n    'Pull', 2)")
    assert [each.fatal for each in found if (each.kind, each.member) == ("registered-twice", "Pull")] == fatal


def test_a_private_module_is_compiled_only_if_its_name_says_so(breaks):
    plugin = "import vllm._helpers, vllm._moe_C, vllm._version"
    assert breaks(plugin, "#> _helpers.py\nx = 1", "") == ["module-missing vllm._helpers"]


@pytest.mark.parametrize(
    ("other_side", "fatal"), [("from vllm.core import f", True), ("from vllm.core import g", False)]
)
@pytest.mark.parametrize("through", ["{}", "import vllm_ascend.use"])
def test_an_import_on_both_sides_of_a_branch_stops_every_launch(findings, other_side, fatal, through):
    first = through.format("from vllm.core import f")
    second = first if fatal else other_side
    plugin = f"from vllm.core import f\n#> platform.py\nif chip():\n    {first}\nelse:\n    {second}"
    assert any(each.fatal for each in findings(plugin, "f = g = 1", "g = 1")) == fatal
