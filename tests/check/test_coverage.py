from types import SimpleNamespace

import pytest

from ascend_compat import Adapt, Gate, Moved, Omit, Refuse, Renamed, Shim, Supply, Wrap, check
from ascend_compat.check import analysis
from ascend_compat.resolve.loading import Entry


@pytest.fixture
def covering(sources, monkeypatch):
    """For each finding, the shim that covers it, when the one toy shim is selected for the new vLLM."""

    def run(plugin, old, new, *actions, covers=(), believes=None):
        shims = (Entry("toy", Shim(since="2.0.0", actions=actions, covers=covers)),) if actions else ()

        def assess(_, vllm, ours):
            new = vllm.version == "2.0.0"
            return SimpleNamespace(shims=shims * new, believes=believes, broken=(), status="unverified")

        monkeypatch.setattr(analysis, "_assess", assess)
        found = check.run(*sources(plugin, old, new), shims=True).findings
        return [
            each.shim
            for each in sorted(
                found, key=lambda each: (not each.fatal, each.cause, each.line, each.member or "")
            )
        ]

    return run


@pytest.mark.parametrize(
    ("actions", "shim"),
    [
        ([Moved("vllm.extra", to=["vllm.a", "vllm.b"])], "toy"),
        ([Moved("vllm.extra", to="vllm.a"), Moved("vllm.extra:g", to="vllm.b")], "toy"),
        ([Moved("vllm.extra", to="vllm.a"), Supply("vllm.extra:g", 1)], "toy"),
        ([Moved("vllm.extra", to="vllm.a")], None),
        ([Moved("vllm.extra", to="vllm.a"), Moved("vllm.extra:g", to="vllm.a")], None),
        ([Moved("vllm.extra", to="vllm.nowhere")], None),
    ],
)
def test_a_relocation_covers_only_names_that_are_there(covering, actions, shim):
    old, new = "#> extra.py\nf = g = 1", "#> a.py\nf = 1\n#> b.py\ng = 1"
    assert covering("from vllm.extra import f, g", old, new, *actions) == [shim]


def test_the_breaks_behind_a_renaming_are_found(covering):
    action = Moved("vllm.core:f", to="vllm.core:other")
    assert covering("from vllm.core import f\nf()", "def f(): ...", "def other(x): ...", action) == [
        "toy",
        None,
    ]


@pytest.mark.parametrize(
    ("action", "shims"),
    [
        (Adapt("vllm.core:f", drop={"a": 1}), ["toy", None]),
        (Adapt("vllm.core:f", drop={"a": 1, "b": 2}), ["toy", "toy"]),
        (Adapt("vllm.core:g", drop={"a": 1, "b": 2}), [None, None]),
        (Wrap("vllm.core:f", around=lambda f, b, **rest: f(**rest)), [None, "toy"]),
        (Refuse("vllm_ascend.use:run", "a feature"), ["toy", "toy"]),
    ],
)
def test_an_adapter_covers_only_the_parameters_that_it_names(covering, action, shims):
    plugin = "from vllm.core import f\ndef run(): f(a=1, b=2)"
    assert covering(plugin, "def f(a, b): ...", "def f(): ...\ndef g(): ...", action) == shims


@pytest.mark.parametrize(("target", "shim"), [("vllm_ascend.use:B.m", "toy"), ("vllm.core:A.m", None)])
def test_an_override_is_adapted_on_the_plugins_side(covering, target, shim):
    base = "class A:\n    def m(self, {0}): ...\ndef run(a: A): a.m({0})"
    plugin = "from vllm.core import A\nclass B(A):\n    def m(self): ..."
    assert covering(plugin, base.format(""), base.format("b=1"), Adapt(target, drop={"b": 1})) == [shim]


@pytest.mark.parametrize(
    ("action", "covers", "shim"),
    [
        (Renamed("vllm.core:A.x", to="y"), (), "toy"),
        (Supply("vllm_ascend.use:B.x", 1), (), "toy"),
        (Supply("vllm.core:A.z", 1), (), None),
        (Supply("vllm.core:Other.x", 1), (), None),
        (Supply("vllm.core:A.z", 1), ["vllm.core.A.x"], "toy"),
    ],
)
def test_members(covering, action, covers, shim):
    plugin = "from vllm.core import A\nclass B(A):\n    def run(self): self.x"
    new = "class A: y = 1\nclass Other: ..."
    assert covering(plugin, "class A: x = 1", new, action, covers=covers) == [shim]


GATED = """
from vllm_ascend.utils import vllm_version_is
if vllm_version_is("1.0.0"):
    from vllm.core import before
else:
    from vllm.core import future
"""


def test_a_gate_covers_the_branch_that_it_closes(covering):
    assert covering(GATED, "before = 1", "before = 1", Gate("1.0.0", within="vllm_ascend.use")) == ["toy"]


def test_a_gate_may_open_another_break(covering):
    assert covering(GATED, "before = 1", "", Gate("1.0.0")) == [None, "toy"]


def test_a_gate_for_another_module_changes_nothing(covering):
    assert covering(GATED, "before = 1", "before = 1", Gate("1.0.0", within="vllm_ascend.other")) == [None]


def test_a_patch_release_answers_as_the_native_one(covering):
    assert covering(GATED, "before = 1", "before = 1", believes="1.0.0") == ["version-gates"]


@pytest.mark.parametrize(
    ("action", "covers", "shims"),
    [
        (Refuse("vllm_ascend.use:B.__init__", "B"), (), [None, "toy", None]),
        (Refuse("vllm_ascend.use:B.__init__", "B", only_if=bool), (), [None, None, None]),
        (Refuse("vllm.core:g", "g"), ["vllm_ascend.use"], [None, "toy", "toy"]),
        (Refuse("vllm.core:g", "g"), ["vllm_ascend.us"], [None, None, None]),
    ],
)
def test_refused_code_is_covered_unless_every_launch_imports_it(covering, action, covers, shims):
    plugin = "from vllm.core import f, gone\nclass B:\n    def m(self): f(1)\ndef other(): f(1)"
    plugin += "\n#> platform.py\nimport vllm_ascend.use"
    assert covering(plugin, "def f(a): ...\ngone = 1", "def f(): ...", action, covers=covers) == shims


@pytest.mark.parametrize(
    ("action", "shim"),
    [
        (Adapt("vllm.core:f", drop={"b": 1}, once_imported="vllm_ascend.use"), "toy"),
        (Adapt("vllm_ascend.use:mine", drop={"b": 1}, once_imported="vllm_ascend.use"), "toy"),
        (Adapt("vllm.core:f", drop={"b": 1}), None),
        (Adapt("vllm_ascend.use:mine", drop={"b": 1}), None),
    ],
)
def test_an_adapter_that_the_patch_would_bypass_covers_nothing(covering, action, shim):
    plugin, base = (
        "import vllm.core\ndef mine(): ...\nvllm.core.f = mine",
        "def f({0}): ...\ndef run(): f({0})",
    )
    assert covering(plugin, base.format(""), base.format("b=1"), action) == [shim]


def test_an_omitted_module_has_no_breaks(covering):
    plugin = "from vllm.core import f\n#> other.py\nfrom vllm.core import f"
    assert covering(plugin, "def f(): ...", "", Omit("vllm_ascend.use", "it")) == [None, "toy"]
