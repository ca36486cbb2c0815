import pytest

HEAD = "from vllm.core import Base\n"


def upstream(params, call):
    return f"class Base:\n    def step(self, {params}): ...\ndef drive(thing: Base): thing.step({call})"


@pytest.mark.parametrize(
    ("override", "params", "call", "members"),
    [
        ("a", "a, b=0", "1, b=2", ["b"]),
        ("a", "a, b=0", "1, 2", ["b"]),
        ("a", "", "", ["a"]),
        ("a", "renamed", "renamed=1", ["a", "renamed"]),
        ("a, c=0", "a, b=0, c=0", "1, 2", ["b"]),
        ("a", "a, b=0", "1", []),
        ("a", "renamed", "1", []),
        ("a, **rest", "a, b=0", "1, b=2", []),
    ],
)
def test_override_meets_the_calls_that_vllm_makes(breaks, override, params, call, members):
    plugin = f"{HEAD}class Mine(Base):\n    def step(self, {override}): ..."
    found = breaks(plugin, upstream("a", "1"), upstream(params, call))
    assert found == [f"override-signature Base.step {member}" for member in members]


def test_old_parameter_that_is_passed_for_the_first_time(findings):
    plugin = f"{HEAD}class Mine(Base):\n    def step(self, a): ..."
    (found,) = findings(plugin, upstream("a, b=0", "1"), upstream("a, b=0", "1, b=2"))
    assert found.replacement == found.site == "vllm_ascend.use:Mine.step"
    assert "vllm/core.py:3" in found.message


@pytest.mark.parametrize(("body", "broken"), [("super().run()", True), ("self.step()", False)])
def test_call_in_a_method_that_the_plugin_replaces(breaks, body, broken):
    base = """
        class Base:
            def step(self, {0}): ...
            def _inner(self): self.step({0})
            def run(self): self._inner()
        def drive(thing): thing.run()
    """
    plugin = f"{HEAD}class Mine(Base):\n    def step(self): ...\n    def run(self): {body}"
    found = breaks(plugin, base.format(""), base.format("b=1"))
    assert found == ["override-signature Base.step b"] * broken


def test_call_on_an_unrelated_class(breaks):
    new = upstream("a, b=0", "1") + "\nclass Other: ...\ndef go(other: Other): other.step(1, b=2)"
    assert breaks(f"{HEAD}class Mine(Base):\n    def step(self, a): ...", upstream("a", "1"), new) == []


@pytest.mark.parametrize(
    ("use", "broken"),
    [("CLASS = 'vllm_ascend.use.Mine'", True), ("register({'Base': Mine})", True), ("Mine(1)", False)],
)
def test_constructor_that_vllm_calls(breaks, use, broken):
    base = "class Base:\n    def __init__(self, a, {0}): ...\ndef make(cls: type[Base]): cls(a=1, {0})"
    plugin = f"{HEAD}class Mine(Base):\n    def __init__(self, a): super().__init__(a)\n{use}"
    found = breaks(plugin, base.format(""), base.format("b=2"))
    assert found == ["override-signature Base.__init__ b"] * broken


def test_forward_is_reached_by_calling_the_module(breaks):
    base = """
        from torch import nn
        class Base(nn.Module):
            def forward(self, x, {0}): ...
        class Model(nn.Module):
            def __init__(self): self.layer = Base()
            def forward(self, x): self.layer(x, {0})
    """
    plugin = f"{HEAD}class Mine(Base):\n    def forward(self, x): ...\nregister(Mine)"
    assert breaks(plugin, base.format(""), base.format("y=1")) == ["override-signature Base.forward y"]


@pytest.mark.parametrize(
    ("bases", "plugin", "broken"),
    [
        ("ABC", "class Mine(Base): ...", True),
        ("metaclass=ABCMeta", "class Mine(Base): ...", True),
        ("", "class Mine(Base): ...", False),
        ("ABC", "class Mine(Base):\n    def step(self): ...", False),
        ("ABC", "class Middle(Base): ...\nclass Mine(Middle):\n    def step(self): ...", False),
        ("ABC", "class Mixin:\n    def step(self): ...\nclass Mine(Mixin, Base): ...", False),
        ("ABC", "class Mixin:\n    def step(self): ...\nclass Mine(Base, Mixin): ...", True),
    ],
)
def test_abstract_method(breaks, bases, plugin, broken):
    old = f"from abc import ABC\nclass Base({bases}):\n    size = 1"
    new = old + "\n    @abstractmethod\n    def step(self): ..."
    assert breaks(HEAD + plugin, old, new) == ["abstract-method Base step"] * broken


@pytest.mark.parametrize(
    ("plugin", "reader", "broken"),
    [
        ("class Mine(Base):\n    def __init__(self): ...", "self.added", True),
        ("def mine(self): ...\nBase.__init__ = mine", "self.added", True),
        ("saved = Base.__init__\ndef mine(self): saved(self)\nBase.__init__ = mine", "self.added", False),
        ("class Mine(Base):\n    def __init__(self): super().__init__()", "self.added", False),
        ("class Mine(Base):\n    def __init__(self): Base.__init__(self)", "self.added", False),
        ("class Mine(Base):\n    def __init__(self): super(Base, self).__init__()", "self.added", True),
        ("class Mine(Base):\n    def __init__(s, o): s.__dict__.update(o.__dict__)", "self.added", False),
        ("class Mine(Base):\n    def __init__(self): self.added = 2", "self.added", False),
        ("class Mine(Base):\n    def __init__(self): ...\n    def run(self): ...", "self.added", False),
        ("class Mine(Base):\n    def __init__(self): ...", "hasattr(self, 'added') and self.added", False),
        ("class Mine(Base):\n    def __init__(self): ...", "None", False),
    ],
)
def test_skipped_constructor(breaks, plugin, reader, broken):
    base = """
        class Base:
            def __init__(self): {}
            def _setup(self): self.added
            def run(self): {}
        def drive(thing): thing.run()
    """
    new = base.format("self.added = 1; self._setup()", reader)
    assert breaks(HEAD + plugin, base.format("...", "..."), new) == ["init-attribute Base added"] * broken


@pytest.mark.parametrize(("body", "broken"), [("return 1, 2", True), ("return super().step()", False)])
def test_result_that_vllm_expects(breaks, body, broken):
    base = "class Base:\n    def step(self) -> tuple[int, {}]: ...\ndef drive(b: Base): x = b.step()"
    plugin = f"{HEAD}class Mine(Base):\n    def step(self): {body}"
    assert breaks(plugin, base.format("int"), base.format("int, int")) == ["return-shape Base.step"] * broken


@pytest.mark.parametrize(
    ("more", "broken"),
    [("...", True), ("def run(self): self.hook()", False), ("def hooks(self): ...", False)],
)
def test_override_that_is_no_longer_called(breaks, more, broken):
    base = "class Base:\n    def {0}(self): ...\ndef drive(thing: Base): thing.{0}()"
    plugin = f"{HEAD}class Mine(Base):\n    def hook(self): work()\n    {more}"
    assert breaks(plugin, base.format("hook"), base.format("hooks")) == ["behaviour Base hook"] * broken


@pytest.mark.parametrize(("sender", "broken"), [("pause", True), ("new_feature", False)])
def test_method_called_by_name(breaks, sender, broken):
    names = [f"m{number}" for number in range(5)]
    old = "class Base: ...\ndef start():\n" + "".join(f"    rpc('{name}')\n" for name in names)
    new = f"{old}class Gpu(Base):\n    def flush(self): ...\ndef {sender}(): rpc('flush')"
    plugin = f"{HEAD}CLASS = 'vllm_ascend.use.Mine'\nclass Mine(Base):\n"
    plugin += "".join(f"    def {name}(self): ...\n" for name in names)
    assert breaks(plugin, old + "def pause(): ...", new) == ["behaviour Base flush"] * broken


@pytest.mark.parametrize(("body", "broken"), [("...", True), ("super().load()", False)])
def test_override_that_skips_a_later_assignment(breaks, body, broken):
    base = """
        class Base:
            def __init__(self): self.table: dict
            def load(self): {}
            def run(self): {}
        def drive(thing): thing.load(), thing.run()
    """
    plugin = f"{HEAD}class Mine(Base):\n    def load(self): {body}"
    found = breaks(plugin, base.format("...", "..."), base.format("self.table = {}", "self.table"))
    assert found == ["init-attribute Base table"] * broken


@pytest.mark.parametrize(
    ("call", "broken"), [("thing.count()", True), ("if new_feature: thing.count()", False)]
)
def test_new_method_that_only_raises(breaks, call, broken):
    old = "class Base: ...\ndef drive(thing: Base): ..."
    new = f"class Base:\n    def count(self): raise NotImplementedError\ndef drive(thing: Base):\n    {call}"
    assert breaks(f"{HEAD}class Mine(Base): ...", old, new) == ["abstract-method Base count"] * broken


def test_call_through_a_partial(breaks):
    new = "class Base:\n    def step(self, a, b=0): ...\n    def run(self):\n"
    new += "        step = partial(self.step, 1)\n        step(b=2)\ndef drive(thing): thing.run()"
    plugin = f"{HEAD}class Mine(Base):\n    def step(self, a): ..."
    assert breaks(plugin, upstream("a", "1"), new) == ["override-signature Base.step b"]


def test_override_that_only_the_plugin_calls(breaks):
    plugin = f"{HEAD}class Mine(Base):\n    def step(self, a, its_own): ..."
    assert breaks(plugin, upstream("a", "1"), upstream("a, b=0", "1, b=2")) == []


@pytest.mark.parametrize(("body", "broken"), [("out.fill()", True), ("out.fill(); return out", False)])
def test_result_where_vllm_expected_none(breaks, body, broken):
    base = "class Base:\n    def step(self, out) -> {}: ...\ndef drive(b: Base): x = b.step(1)"
    plugin = f"{HEAD}class Mine(Base):\n    def step(self, out): {body}"
    assert breaks(plugin, base.format("None"), base.format("int")) == ["return-shape Base.step"] * broken


@pytest.mark.parametrize(("test", "broken"), [("self.flag", True), ("vllm_version_is('1.0.0')", False)])
def test_result_that_a_gate_fills_differently(findings, test, broken):
    base = "class Base:\n    def step(self) -> tuple[int, {}]: ...\ndef drive(b: Base): x = b.step()"
    plugin = f"{HEAD}from vllm_ascend.utils import vllm_version_is\nclass Mine(Base):\n    def step(self):\n"
    plugin += f"        if {test}: made = two()\n        else: made = three()\n        return made"
    assert len(findings(plugin, base.format("int"), base.format("int, int"))) == broken


@pytest.mark.parametrize("taken_up", [True, False])
def test_a_call_in_a_model_runner_counts_only_if_the_plugin_takes_that_up(breaks, taken_up):
    runner = "#> gpu_model_runner.py\nfrom .core import A\ndef run(a: A): a.m({0})"
    vllm = "class A:\n    def m(self, {0}): ...\n" + runner
    plugin = (
        "import vllm.gpu_model_runner\n" * taken_up
        + "from vllm.core import A\nclass B(A):\n    def m(self): ..."
    )
    assert breaks(plugin, vllm.format(""), vllm.format("b=1")) == ["override-signature A.m b"] * taken_up
