import pytest

OLD = "def f(): return 1\ndef g(): ..."
GONE = "def g(): ..."
LAZY = """
TABLE = {"%s": "elsewhere"}
def __getattr__(name):
    if name in TABLE:
        return TABLE[name]
    raise AttributeError(name)
"""
MISSING = ["name-missing f"]


@pytest.mark.parametrize(
    ("new", "expected"),
    [
        (GONE, MISSING),
        ("from vllm.other import f\n#> other.py\ndef f(): ...", []),
        ("from .other import *\n#> other.py\ndef f(): ...", []),
        ("from .other import *\n#> other.py\n__all__ = ['g']\ndef f(): ...\ndef g(): ...", MISSING),
        ("from .other import *\n#> other.py\nfrom .core import *", MISSING),
        ("if TYPE_CHECKING:\n    from vllm.other import f\n#> other.py\ndef f(): ...", MISSING),
        ("def g():\n    from vllm.other import f\n#> other.py\ndef f(): ...", MISSING),
        ("try:\n    from fast import f\nexcept ImportError:\n    f = None", []),
        (LAZY % "f", []),
        (LAZY % "h", MISSING),
        ("def __getattr__(name): return load(name)", []),
    ],
)
def test_what_counts_as_having_a_name(breaks, new, expected):
    assert breaks("from vllm.core import f", OLD, new) == expected


@pytest.mark.parametrize(
    ("plugin", "expected"),
    [
        ("def run():\n    from vllm.core import f", MISSING),
        ("from vllm.core import f as h, g", MISSING),
        ("from typing import TYPE_CHECKING\nif TYPE_CHECKING:\n    from vllm.core import f", []),
        ("import typing\nif typing.TYPE_CHECKING:\n    from vllm.core import f", []),
        ("try:\n    from vllm.core import f\nexcept ImportError:\n    from vllm.core import g", []),
        ("try:\n    from vllm.core import g\nexcept ImportError:\n    from vllm.core import f", []),
        ("try:\n    from vllm.core import f\nexcept ImportError:\n    raise RuntimeError", MISSING),
        ("try:\n    from vllm.core import f\nexcept KeyError:\n    pass", MISSING),
        (
            "try:\n    from vllm.core import f\nexcept ImportError:\n    from vllm.core import h",
            ["name-missing h"],
        ),
        ("with suppress(ImportError):\n    from vllm.core import f", []),
        ("import vllm.core\nif hasattr(vllm.core, 'f'):\n    from vllm.core import f", []),
        ("from vllm.core import never_there", []),
    ],
)
def test_guards(breaks, plugin, expected):
    assert breaks(plugin, OLD, GONE) == expected


@pytest.mark.parametrize(
    "plugin",
    [
        "import vllm.extra",
        "from vllm.extra import f",
        "from vllm import extra",
        "import importlib\nimportlib.import_module('vllm.extra')",
        "import vllm\nvllm.extra.f()",
    ],
)
def test_missing_module(breaks, plugin):
    assert breaks(plugin, "#> extra.py\ndef f(): ...", "") == ["module-missing vllm.extra"]


def test_module_that_the_plugin_injects(breaks):
    plugin = "import sys\nsys.modules['vllm.extra'] = object()\n#> b.py\nimport vllm.extra"
    assert breaks(plugin, "#> extra.py\n", "") == []


@pytest.mark.parametrize(
    ("moved", "unchanged"),
    [('def f():\n    """Now documented."""\n    return (1)  # one', True), ("def f(): return 2", False)],
)
def test_says_where_a_name_went(findings, moved, unchanged):
    (found,) = findings("from vllm.core import (\n    g,\n    f,\n)", OLD, f"{GONE}\n#> home.py\n{moved}")
    assert (found.file, found.line, found.site) == ("vllm_ascend/use.py", 3, "vllm_ascend.use")
    assert (found.now, found.unchanged) == ("vllm.home.f", unchanged)


def test_an_old_namesake_is_not_the_new_home(findings):
    namesake = "\n#> other.py\ndef f(): return 'something else'"
    (found,) = findings("from vllm.core import f", OLD + namesake, GONE + namesake)
    assert found.now is None


def test_a_move_does_not_hide_the_breaks_behind_it(breaks):
    found = breaks("from vllm.core import f\nf()", OLD, "#> home.py\ndef f(x): ...")
    assert found == ["call-signature vllm.home.f x", "name-missing f"]


def test_one_pair_without_an_old_side(breaks):
    plugin = "from vllm.core import f, g\nimport vllm.extra, vllm._C\ng(1)"
    expected = ["call-signature g args", "module-missing vllm.extra", "name-missing f"]
    assert breaks(plugin, None, GONE) == expected


def test_breaks_that_stop_every_launch_come_first(findings):
    plugin = """
        from vllm.core import a
        #> platform.py
        import vllm_ascend.always
        if hardware():
            import vllm_ascend.sometimes
        def later():
            from vllm.core import b
        #> sometimes.py
        from vllm.core import c
        #> always.py
        from vllm.core import d
    """
    found = findings(plugin, "a = b = c = d = 1", "")
    assert [(f.symbol[-1], f.fatal) for f in found] == [("d", True), ("a", False), ("b", False), ("c", False)]
