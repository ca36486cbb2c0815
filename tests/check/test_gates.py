import pytest

from ascend_compat import check

HEAD = "import inspect, vllm, vllm.core as core\nfrom vllm_ascend.utils import vllm_version_is\n"
OLD = "before = 1\ndef f(a): ..."
NEW = "after = 1\ndef f(a, b=0): ..."
BROKEN = ["attribute-missing vllm.core before"]


@pytest.mark.parametrize(
    "plugin",
    [
        "if vllm_version_is('1.0.0'):\n    core.before\nelse:\n    core.after",
        "if vllm_version_is('v1.0'):\n    core.before",
        "if not vllm_version_is('2.0.0'):\n    core.before",
        "x = core.before if vllm_version_is('1.0.0') else core.after",
        "x = setting and vllm_version_is('1.0.0') and core.before",
        "if setting and vllm_version_is('1.0.0'):\n    core.before",
        "if vllm_version_is('0.9.0') or vllm_version_is('1.0.0'):\n    core.before",
        "OLD = vllm_version_is('1.0.0')\ndef run():\n    return OLD and core.before",
        "def run():\n    old = vllm_version_is('1.0.0')\n    for _ in ():\n        if old: core.before",
        "def run():\n    if not vllm_version_is('1.0.0'):\n        return\n    core.before",
        "def is_old() -> bool:\n    return vllm_version_is('1.0.0')\nif is_old():\n    core.before",
        "class A:\n  def __init__(self): self.old = vllm_version_is('1.0.0')\n"
        "  def run(self): return self.old and core.before",
        "def legacy(): core.before\ndef outer(): legacy()\nif vllm_version_is('1.0.0'):\n    outer()",
        "if vllm_version_is('1.0.0'):\n    from . import a\n#> a.py\nimport vllm.core\nvllm.core.before",
        "if not hasattr(core, 'after'):\n    core.before",
        "if getattr(core, 'after', None) is None and not hasattr(core, 'after'):\n    core.before",
        "if 'b' not in inspect.signature(core.f).parameters:\n    core.before",
        "try:\n    from vllm.core import after\n    NEW = True\nexcept ImportError:\n    NEW = False\n"
        "def run():\n    return NEW or core.before",
        "from packaging.version import Version\nif Version(vllm.__version__) < Version('2'): core.before",
        "def _unused(): core.before",
    ],
)
def test_closed_branches(breaks, plugin):
    assert breaks(HEAD + plugin, OLD, NEW) == []


@pytest.mark.parametrize(
    "plugin",
    [
        "if not vllm_version_is('0.9.0'):\n    core.before",
        "if setting or vllm_version_is('1.0.0'):\n    core.before",
        "def shared(): core.before\nif vllm_version_is('1.0.0'):\n    shared()\ndef run(): shared()",
        "ON = False\ndef enable():\n    global ON\n    ON = True\ndef run():\n    return ON and core.before",
        "def run():\n    seen = False\n    for _ in ():\n        if seen: core.before\n        seen = True",
        "def run():\n    hit = False\n    for _ in ():\n        hit = True; break\n    hit and core.before",
        "class A:\n  def __init__(self): self.on = False\n  def run(self): return self.on and core.before",
    ],
)
def test_open_branches(breaks, plugin):
    assert breaks(HEAD + plugin, OLD, NEW) == BROKEN


def test_a_branch_written_for_a_later_vllm(breaks):
    plugin = "if not vllm_version_is('1.0.0'):\n    from vllm.future import x\n    core.f(1, c=2)"
    assert breaks(HEAD + plugin, OLD, NEW) == ["call-signature f c", "module-missing vllm.future"]


@pytest.mark.parametrize(
    ("plugin", "switched"),
    [
        ("def run():\n    if vllm_version_is('1.0.0'): a()", ["4 run if else"]),
        ("def run():\n    if not vllm_version_is('1.0.0'): a()", ["4 run else if"]),
        ("def run():\n    if x and not vllm_version_is('1.0.0'): a()", ["4 run else either"]),
        ("def run():\n    if x or y and vllm_version_is('1.0.0'): a()", ["4 run either either"]),
        ("def run():\n    return a if vllm_version_is('2.0.0') else b", ["4 run else if"]),
        ("def run():\n    a(legacy=vllm_version_is('1.0.0'))", ["4 run true false"]),
        (
            "OLD = vllm_version_is('1.0.0')\ndef run():\n    if x and not OLD: a()",
            ["3 <module> true false", "5 run else either"],
        ),
        ("if hasattr(core, 'after'): a()", ["3 <module> else if"]),
        ("if vllm_version_is('1.0.0'):\n    if vllm_version_is('2.0.0'): a()", ["3 <module> if else"]),
        ("if vllm_version_is('0.9.0'): a()", []),
        ("if vllm_version_is('1.0.0') or vllm_version_is('2.0.0'): a()", []),
        ("if setting: a()", []),
    ],
)
def test_switched_branches_are_listed(sources, plugin, switched):
    branches = check.run(*sources(HEAD + plugin, OLD, NEW), shims=False).branches
    assert [f"{each.line} {each.function} {each.was} {each.now}" for each in branches] == switched
