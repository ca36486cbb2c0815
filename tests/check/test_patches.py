import pytest

PLUGIN = "import vllm.core\ndef mine(a): ...\nvllm.core.f = mine"
OLD = "def f(a): ...\ndef run(): f(1)"


@pytest.mark.parametrize(
    ("new", "expected"),
    [
        ("def run(): ...", "f"),
        ("def f(a): ...\ndef run(): other(1)", "f"),
        ("from vllm.home import f\n#> home.py\ndef f(a): ...\ndef run(): f(1)", "f"),
        ("def f(a, b=0): ...\ndef run(): f(1, b=2)", "f b"),
        ("def f(): ...\ndef run(): f()", "f a"),
        ("def f(a, b): ...\ndef run(): f[grid](1, 2, num_warps=4)", "f b"),
        ("def f(a, b=0): ...\n#> user.py\nfrom vllm import core\ndef run(): core.f(1, b=2)", "f b"),
        ("def f(a, b=0): ...\ndef run(): f(1)", None),
        ("def f(a): ...\n#> user.py\ndef run():\n    from vllm.core import f\n    f(1)", None),
        ("from vllm.home import f\ndef run(): f(1)\n#> home.py\ndef f(a): ...", None),
    ],
)
def test_function(breaks, new, expected):
    assert breaks(PLUGIN, OLD, new) == ([f"patch-target {expected}"] if expected else [])


@pytest.mark.parametrize(
    ("patch", "broken"),
    [
        ("def mine(self): ...\nA.m = mine", True),
        ("def install():\n    def mine(self): ...\n    setattr(A, 'm', mine)", True),
        ("def mine(self): ...\nfor cls in (A,):\n    cls.m = mine", True),
        ("A.m = lambda self: None", True),
        ("def mine(self, *args, **kwargs): ...\nA.m = mine", False),
        ("def helper(self): ...\nA.helper = helper", False),
    ],
)
def test_method(breaks, patch, broken):
    base = "class A:\n    def m(self, {0}): ...\ndef run(a: A): a.m({0})"
    found = breaks("from vllm.core import A\n" + patch, base.format(""), base.format("b=1"))
    assert found == ["patch-target A.m b"] * broken


def test_class(breaks):
    base = "class A:\n    def __init__(self, {0}): ...\ndef run(): A({0})"
    plugin = "import vllm.core\nclass B(vllm.core.A):\n    def __init__(self): ...\nvllm.core.A = B"
    assert breaks(plugin, base.format(""), base.format("b=1")) == ["patch-target A b"]


def test_saving_an_original_that_is_gone(breaks):
    plugin = "import vllm.core\nsaved = vllm.core.f\nvllm.core.f = wrap(saved)"
    assert breaks(plugin, OLD, "") == ["attribute-missing vllm.core f", "patch-target f"]


def test_patch_that_only_the_new_side_makes(breaks):
    plugin = "import vllm.core\nfrom .utils import vllm_version_is\nif not vllm_version_is('1.0.0'):\n"
    assert breaks(plugin + "    vllm.core.f = vllm.core.helper = print", OLD, "") == ["patch-target f"]


def test_static_method(breaks):
    base = "class A:\n    @staticmethod\n    def m(a, {0}): ...\ndef run(x: A): x.m(a=1)"
    plugin = "from vllm.core import A\ndef mine(a): ...\nA.m = staticmethod(mine)"
    assert breaks(plugin, None, base.format("b=0")) == []


def test_patch_does_not_excuse_an_import(breaks):
    assert breaks(PLUGIN + "\n#> b.py\nfrom vllm.core import f", OLD, "") == [
        "name-missing f",
        "patch-target f",
    ]
