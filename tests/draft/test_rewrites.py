"""Drafts that follow from how vLLM rewrote its own code. Each is run: the plugin must answer as before."""

import os
import subprocess
import sys

import pytest

from tests.conftest import ROOT

RUN = """
import ascend_compat, sys
from ascend_compat.apply.engine import Engine
from ascend_compat.resolve import catalogue, local
catalogue.load_catalogue(lambda span: False)
Engine([each.load() for each in local.declared()], "toys").start()
from vllm_ascend.use import answer
print(answer())
"""


@pytest.fixture
def drafted(checkout, tmp_path):
    """Return the drafts' states, and what the plugin's `answer()` gives on the old and the new vLLM."""

    def answer(release, shims=""):
        trees = [checkout.cache / "sources" / name for name in (f"vllm-{release}", "vllm_ascend-1.0.0rc1")]
        paths = os.pathsep.join(map(str, [ROOT, *trees]))
        env = {**os.environ, "ASCEND_COMPAT": "0", "ASCEND_COMPAT_SHIMS": shims, "PYTHONPATH": paths}
        done = subprocess.run([sys.executable, "-B", "-c", RUN], env=env, capture_output=True, text=True)
        return done.stdout.strip() or done.stderr.splitlines()[-1]

    def run(plugin, old, new):
        checkout.upgrade(plugin, {"a.py": old}, {"a.py": new})
        states = {shim["state"] for shim in checkout.new("--output", tmp_path / "out")}
        return states, answer("1.0.0"), answer("1.1.0", str(tmp_path / "out")), answer("1.1.0")

    return run


def calling(expression, names="f"):
    return f"from vllm.a import {names}\ndef answer(): return {expression}"


def overriding(method, call="run(Mine())"):
    return f"from vllm.a import *\nclass Mine(Base):\n    {method}\ndef answer(): return {call}"


BASE = "class Base:\n    size = 4\n    def step(self, {}):\n        return {}\ndef run(it: Base): return {}\n"
OWN = "class Own(Base):\n    def step(self, {}):\n        return {}\n"
CASES = {
    "renamed argument": (
        calling("f(x=1, use_draft=True)"),
        "def f(x, use_draft=False):\n    return x + 1 if use_draft else x",
        "def f(x, drop_block=False):\n    return x + 1 if drop_block else x",
    ),
    "inverted flag": (
        calling("f(enable=False), f(enable=True), f()"),
        "def f(enable=True):\n    if enable:\n        return 'on'\n    return 'off'",
        "def f(disable=False):\n    if not disable:\n        return 'on'\n    return 'off'",
    ),
    "flag that the callers invert": (
        calling("f(log=True)"),
        "def f(log=False): return [1, 2][log]\ndef run(args): return f(log=not args.quiet)",
        "def f(quiet=True): return {True: 1, False: 2}.get(*[quiet])\n"
        "def run(args): return f(quiet=args.quiet)",
    ),
    "value from self": (
        calling("Base().step(1)", "Base"),
        BASE.format("x", "x + self.size", "0"),
        BASE.format("x, size", "x + size", "0"),
    ),
    "value from the caller": (
        overriding("def go(self): return f(self.size)", "Mine().go()"),
        "def f(x): return x\nclass Base:\n    size = step = 4\n    def go(self): return f(self.size)",
        "def f(step, x):\n    assert step\n    return x\n"
        "class Base:\n    size = step = 4\n    def go(self): return f(self.step, self.size)",
    ),
    "constant that every caller passes": (
        calling("f(1)"),
        "def f(x): return x\ndef run(): return f(2)",
        "def f(x, mode):\n    assert mode == 'plain'\n    return x\ndef run(): return f(2, 'plain')",
    ),
    "deleted argument": (
        calling("f(1, block_size=8)"),
        "def f(x, block_size): return x",
        "def f(x): return x",
    ),
    "new order": (
        calling("f(1, 2), run()", "f, run"),
        "def f(x, y): return x - y\ndef run(): return f(5, 3)",
        "def f(y, x): return x - y\ndef run(): return f(3, 5)",
    ),
    "argument that vLLM's own ignore": (
        overriding("def step(self, x): return -x"),
        BASE.format("x", "x", "it.step(1)"),
        BASE.format("x, config", "x", "it.step(1, config=object())"),
    ),
    "argument that is passed on": (
        overriding("def step(self, x): return -super().step(x)"),
        BASE.format("x", "x * 2", "it.step(1)"),
        BASE.format("x, factor", "x * 1 * factor", "it.step(1, len('ab'))"),
    ),
    "result that vLLM now wraps": (
        overriding("def step(self, x) -> int: return -x"),
        BASE.replace("):\n  ", ") -> int:\n  ").format("x", "x", "it.step(1)"),
        BASE.replace("):\n  ", ") -> tuple[int, int]:\n  ").format("x", "x, self.size", "it.step(1)[0]"),
    ),
    "result that gains an element": (
        "from vllm.a import f, run\ndef answer():\n    a, b = f(1)\n    return a, b, run()",
        "def f(x): return x, x + 1\ndef run(): return f(5)[1]",
        "def f(x): return x, x * 9, x + 1\ndef run(): return f(5)[2]",
    ),
    "call that became an expression": (
        calling("size()", "size"),
        "TABLE = [3]\ndef size():\n    found = TABLE[0]\n    return found\ndef run(): return size() + 1",
        "TABLE = [3]\ndef run(): return TABLE[0] + 1",
    ),
    "function with another name": (
        calling("gather(2)", "gather"),
        "def gather(x): return x * 2\ndef run(): return gather(1)",
        "def collect(x): return x + x\ndef run(): return collect(1)",
    ),
    "member with another name": (
        calling("Base().layer_id", "Base"),
        "class Base:\n    def __init__(self): self.layer_id = 0\n    def go(self): return self.layer_id",
        "class Base:\n    def __init__(self): self.index = 0\n    def go(self): return self.index",
    ),
    "member that became a constant": (
        calling("Base().pinned", "Base"),
        "class Base:\n    pinned = True\n    def go(self): return [self.pinned]",
        "PINNED = True\nclass Base:\n    def go(self): return [PINNED]",
    ),
    "attribute from the constructor's argument": (
        overriding("def __init__(self, ranks): ...", "Mine([1]).go()"),
        "class Base:\n    def __init__(self, ranks): ...\n    def go(self): return [1]",
        "class Base:\n    def __init__(self, ranks): self.ranks = ranks\n    def go(self): return self.ranks",
    ),
    "name that both register": (
        calling("register('Pull', 'ours') or TABLE", "TABLE, register"),
        (REGISTER := "TABLE = {}\ndef register(name, it):\n    if name in TABLE:\n        raise KeyError\n"
         "    TABLE[name] = it\n"),
        REGISTER + "register('Pull', 'theirs')",
    ),
}  # fmt: skip


@pytest.mark.parametrize(("plugin", "old", "new"), CASES.values(), ids=CASES)
def test_the_draft_keeps_the_meaning(drafted, plugin, old, new):
    states, before, with_the_draft, without = drafted(plugin, old, new)
    assert "draft" not in states and "Error" not in before
    assert with_the_draft == before != without


NOT_DERIVED = {
    "value that vLLM always passes": (
        overriding("def step(self, x): return -x"),
        BASE.format("x", "x", "it.step(1)"),
        BASE.format("x, count=None", "[x] * (count or 1)", "it.step(1, count=it.size * 2)"),
    ),
    "member whose use went to an older one": (
        calling("Base().mode", "Base"),
        "class Base:\n    mode = 'all'\n    on = True\n    def go(self): return [self.mode]",
        "class Base:\n    on = True\n    def go(self): return [self.on]",
    ),
    "parameter of another class in the same place": (
        calling("f(settings=1)"),
        "def f(settings: 'WholeConfig'):\n    return [settings, settings]",
        "def f(config: 'SmallConfig'):\n    return [config, config]",
    ),
    "parameter that took another's place once": (
        calling("f(1, align=2)"),
        "def f(x, align=None):\n    if align:\n        x -= x % align\n        x += align\n    return x",
        "def f(x, keep=None):\n    if keep:\n        return [keep, x, keep, keep]\n    return x",
    ),
}


@pytest.mark.parametrize(("plugin", "old", "new"), NOT_DERIVED.values(), ids=NOT_DERIVED)
def test_what_the_rewrite_does_not_show_is_left_to_a_person(drafted, plugin, old, new):
    assert drafted(plugin, old, new)[0] == {"draft"}


@pytest.mark.parametrize("passed", ["later=later", "**{'later': later}"])
def test_an_argument_for_a_later_vllm_is_dropped_at_the_plugins_default(drafted, passed):
    plugin = (
        "import vllm\nfrom vllm.a import f\ndef answer(later=False):\n"
        f"    return f(1, {passed}) if hasattr(vllm.a, 'g') else f(1)"
    )
    old = "def f(x): return x"
    states, before, with_the_draft, without = drafted(plugin, old, f"{old}\ndef g(): pass")
    assert "draft" not in states and with_the_draft == before != without


def test_an_argument_that_cannot_be_passed_on_is_refused(drafted):
    plugin = overriding("def step(self, x): return super().step(x) if x < 0 else x")
    old, new = CASES["argument that is passed on"][1:]
    assert "cannot take the argument factor" in drafted(plugin, old, new)[2]
