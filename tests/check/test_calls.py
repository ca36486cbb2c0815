import inspect

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ascend_compat.check.syntax.reduce import reduce_file
from ascend_compat.check.syntax.signature import Arguments, Signature


@pytest.mark.parametrize(
    ("old", "new", "call", "members"),
    [
        ("a, b", "a", "1, b=2", ["b"]),
        ("a, b", "a", "1, 2", ["b"]),
        ("a", "a, b", "1", ["b"]),
        ("a, b", "a, *, b", "1, 2", ["b"]),
        ("a, b, c=0", "a, c=0", "1, 2, c=3", ["b"]),
        ("a, b=0", "a, new=0, b=0", "1, 2", ["b"]),
        ("a, b", "b, a", "1, 2", ["a"]),
        ("a, b", "a", "**{'a': 1, 'b': 2}", ["b"]),
        ("a, b", "a, renamed", "1, 2", []),
        ("a, b", "b, a", "a=1, b=2", []),
        ("a", "a, b=0", "1", []),
        ("a, b", "a, **rest", "1, b=2", []),
        ("a", "a, b", "*args", []),
        ("a", "a, b", "1, **more", []),
        ("a", "a, b=0", "1, wrong_on_both=2", []),
    ],
)
def test_binding(breaks, old, new, call, members):
    found = breaks(f"from vllm.core import f\nf({call})", f"def f({old}): ...", f"def f({new}): ...")
    assert found == [f"call-signature f {member}" for member in members]


CLASS = "class A:\n    def m(self, {0}): ...\n    @classmethod\n    def c(cls, {0}): ..."


@pytest.mark.parametrize(
    ("plugin", "method"),
    [
        ("def run(a: A): a.m(1)", "m"),
        ("A.c(1)", "c"),
        ("class B(A):\n    def run(self): super().m(1)", "m"),
        ("class B(A):\n    def run(self): A.m(self, 1)", "m"),
        ("saved = A.m\ndef mine(self, *args): saved(self, 1)\nA.m = mine", "m"),
        ("def mine(self, *args): ...\nA.m = mine\ndef run(a: A): a.m(1)", None),
        ("def run(a: A):\n    try: a.m(1)\n    except TypeError: pass", None),
    ],
)
def test_methods(breaks, plugin, method):
    found = breaks("from vllm.core import A\n" + plugin, CLASS.format("x"), CLASS.format(""))
    assert found == ([f"call-signature A.{method} x"] if method else [])


@pytest.mark.parametrize(
    ("fields", "plugin", "members"),
    [
        ("a: int; b: int; c: int", "D(1, 2)", ["c"]),
        ("a: int; c: int = 0; b: int = 0", "D(1, 2)", ["b"]),
        ("a: int; b: int = field(init=False)", "D(a=1, b=2)", ["b"]),
        ("a: int; b: int; c: list = field(default_factory=list); d: ClassVar[int]", "D(1, 2)", []),
        ("a: int", "@dataclass\nclass E(D):\n    e: int\nE(a=1, b=2, e=3)", ["b"]),
        ("a: int; b: int = 0", "@dataclass\nclass E(D):\n    e: int", ["e"]),
    ],
)
def test_dataclasses(breaks, fields, plugin, members):
    old, new = (f"@dataclass\nclass D:\n    {each}" for each in ("a: int; b: int", fields))
    assert breaks("from vllm.core import D\n" + plugin, old, new) == [
        f"call-signature D {m}" for m in members
    ]


def test_carries_both_signatures(findings):
    old, new = "def f(a: int, /, *, b='x') -> str: ...", "def f(a: int = 1, *rest): ..."
    (found,) = findings("from vllm.core import f\nf(1,\n  b=2)", old, new)
    assert found.line == 3
    assert (found.old_signature, found.new_signature) == (
        "(a: int, /, *, b='x') -> str",
        "(a: int = 1, *rest)",
    )


@pytest.mark.parametrize(
    ("old", "new", "use", "broken"),
    [
        ("return 1, 2", "return 1, 2, 3", "a, b = f()", True),
        ("return 1, 2", "return 1, 2, 3", "a, *b = f()", False),
        ("return 1, 2", "return 1, 2, 3", "f()", False),
        ("return 1, 2", "return 1, 2, 3", "a = f()[0]", False),
        ("return 1, 2", "return 1, 2, 3", "a, b, c = f()", False),
        ("return {}", "return {}, {}", "a = f()", True),
        ("return {}", "work()", "a = f()", True),
        ("return 1, 2", "return unknown()", "a, b = f()", False),
    ],
)
def test_results(breaks, old, new, use, broken):
    found = breaks(f"from vllm.core import f\n{use}", f"def f(): {old}", f"def f(): {new}")
    assert found == ["return-shape f"] * broken


SIGNATURES = ["", "a", "a, b=0", "a, /, b", "a, *, b, c=0", "*a, b", "a, **b", "a=0, /, *b, c, **d"]


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.sampled_from(SIGNATURES), st.integers(0, 3), st.sets(st.sampled_from("abcd")))
def test_binding_agrees_with_python(params, positional, keywords):
    function = eval(f"lambda {params}: None")
    (definition,) = reduce_file(f"def f({params}): ...").body
    signature = Signature(definition.params)
    try:
        function(*[0] * positional, **dict.fromkeys(keywords))
        binds = True
    except TypeError:
        binds = False
    assert binds == (not signature.mismatches(Arguments(positional, tuple(keywords))))
    assert str(signature) == str(inspect.signature(function))


def test_replace_is_a_call_of_the_constructor(breaks):
    plugin = "from dataclasses import replace\nfrom vllm.core import D\ndef run(d: D): replace(d, b=1)"
    old, new = (f"@dataclass\nclass D:\n    a: int; {name}: int" for name in "bc")
    assert breaks(plugin, old, new) == ["call-signature D b"]


def test_a_patch_that_only_forwards_does_not_excuse_a_call(breaks):
    plugin = "import vllm.core\ndef mine(*args, kept, **rest): ...\nvllm.core.f = mine\n"
    plugin += "#> b.py\nfrom vllm.core import f\nf(kept=1, lost=2)"
    old, new = (f"def f({params}): ...\ndef run(): f(kept=1)" for params in ("kept, lost=0", ""))
    assert breaks(plugin, old, new) == ["call-signature f lost"]


def test_call_that_suits_the_plugins_own_subclass(breaks):
    plugin = "from vllm.core import A\nclass B(A):\n    def m(self, x): ...\ndef run(a: A): a.m(1)"
    assert breaks(plugin, CLASS.format("x"), CLASS.format("")) == []


@pytest.mark.parametrize(("callee", "broken"), [("Data", True), ("self.kind", False)])
def test_on_one_pair_a_class_in_an_attribute_may_be_a_subclass(breaks, callee, broken):
    vllm = "class Data:\n    def __init__(self): ...\nclass Builder:\n"
    vllm += "    def __init__(self, kind=None): self.kind = kind if kind is not None else Data"
    plugin = "from vllm.core import Builder, Data\nclass Mine(Data):\n    def __init__(self, x): ...\n"
    plugin += f"class B(Builder):\n    def build(self): {callee}(x=1)"
    assert breaks(plugin, None, vllm) == ["call-signature Data.__init__ x"] * broken
