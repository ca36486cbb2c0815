import pytest

RUNNER = "class A:\n    def __init__(self): self.batch = self.group = 0\n"
RUNNER += "    def run(self):\n        self.batch.sample()\n"
COPY = "from vllm.core import A\nclass B(A):\n    def run(self):\n        self.batch.sample()\n"
STEP = "        self._send()\n    def _send(self): {}"


@pytest.mark.parametrize(
    ("plugin", "step", "broken"),
    [
        (COPY, "self.group.broadcast(self.batch.ids)", True),
        (COPY + "        self._send()", "self.group.broadcast(self.batch.ids)", False),
        (COPY + "        super().run()", "self.group.broadcast(self.batch.ids)", False),
        (COPY.replace("batch.sample", "group.other"), "self.group.broadcast(self.batch.ids)", False),
        (COPY, "self.batch.sample()", False),
        (COPY, "self.new_state.drain(self.group.ids)", False),
    ],
    ids=["left out", "taken", "inherited", "no copy", "moved lines", "new feature"],
)
def test_a_new_step_in_a_copied_method(breaks, plugin, step, broken):
    assert breaks(plugin, RUNNER, RUNNER + STEP.format(step)) == ["behaviour A.run _send"] * broken


@pytest.mark.parametrize(
    ("own", "broken"),
    [
        ("    def hits(self) -> int: ...\ndef mine(b: B): b.hits()", True),
        ("    def hits(self) -> list: ...\ndef mine(b: B): b.hits()", False),
        ("    def hits(self) -> int: ...", False),
    ],
    ids=["helper", "declared alike", "never called"],
)
def test_a_helper_that_becomes_an_override(breaks, own, broken):
    new = "class A:\n    def hits(self) -> list: ...\ndef run(a: A): a.hits()"
    found = breaks("from vllm.core import A\nclass B(A):\n" + own, "class A: ...", new)
    assert found == ["behaviour A.hits"] * broken


GATED = """
import vllm.core
from .utils import vllm_version_is
def mine(): ...
if vllm_version_is("1.0.0"):
    vllm.core.wait = mine
"""
WAIT = "def wait(): sleep({})\ndef run(): wait()"


@pytest.mark.parametrize(
    ("plugin", "new", "broken"),
    [
        (GATED, "\n\n" + WAIT.format(1), True),
        (GATED, WAIT.format(2), False),
        (GATED + "else:\n    vllm.core.wait = lambda: None", WAIT.format(1), False),
        (GATED + "    work()\n    vllm.core.wait = saved", WAIT.format(1), False),
    ],
    ids=["unchanged", "mended", "patched anew", "put back"],
)
def test_a_patch_that_a_gate_leaves_out(breaks, plugin, new, broken):
    assert breaks(plugin, WAIT.format(1), new) == ["patch-target wait"] * broken


@pytest.mark.parametrize(
    ("own", "broken"),
    [
        ("    def __init__(self): ...", True),
        ("    def __init__(self): super().__init__()", False),
        ("    normalises = False\n    def __init__(self): ...", False),
    ],
)
def test_an_inherited_promise(breaks, own, broken):
    model = "class A:\n    normalises = {}\n    def __init__(self): ..."
    found = breaks("from vllm.core import A\nclass B(A):\n" + own, model.format(False), model.format(True))
    assert found == ["behaviour A normalises"] * broken


OPERATOR = 'def core({}): ...\nregister(op_name="{}", op_func=core)'


@pytest.mark.parametrize(
    ("new", "expected"),
    [
        (OPERATOR.format("x, name", "qwen_core"), ["behaviour core core"]),
        (OPERATOR.format("x, fast, name", "core"), ["behaviour core name"]),
        (OPERATOR.format("x, name, fast=False", "core"), []),
    ],
)
def test_an_operator(breaks, new, expected):
    plugin = "import torch\ndef run(x): torch.ops.vllm.core(x, 'layer'); torch.ops.vllm.own(x)"
    assert breaks(plugin, OPERATOR.format("x, name", "core"), new) == expected


def test_a_patch_of_an_alias_that_nothing_uses(breaks):
    plugin = "import vllm.core\ndef mine(): ...\nvllm.core.f = mine"
    assert breaks(plugin, "def f(): ...\ndef run(): f()", "def g(): ...\nf = g\ndef run(): g()") == [
        "patch-target f"
    ]


def test_a_constructor_that_is_called_through_a_choice_of_classes(breaks):
    base = "class A:\n    def __init__(self, {0}): ...\nclass B: ...\n"
    base += "def run(x):\n    kind = A if x else B\n    kind({0})"
    plugin = "from vllm.core import A\ndef mine(self): ...\nA.__init__ = mine"
    assert breaks(plugin, base.format(""), base.format("b=1")) == ["patch-target A.__init__ b"]


def test_in_shared_code_the_name_that_changed_tells_the_feature(findings):
    (finding,) = findings(
        COPY, RUNNER, RUNNER + STEP.format("self.group.send(self.batch.ids)").replace("_send", "_pp_send")
    )
    assert finding.features == ["pipeline-parallel"]
