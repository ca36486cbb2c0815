"""`check` reads the shims too, and believes one only if the call would then bind."""

import pytest

from ascend_compat import check

VLLM = "class A:\n    def m(self, a): ...\n    def kept_member(self): ...\ndef f(a): ...\ndef g(a): ..."


@pytest.fixture
def with_shim(sources, tmp_path, monkeypatch):
    def run(actions, code="", plugin="", old=VLLM, new=VLLM):
        (tmp_path / "mine").mkdir()
        shim = f"SHIM = Shim(since='0.1', actions=[{actions}])"
        text = f"from ascend_compat import *\n{code}\n{shim}"
        (tmp_path / "mine/it.py").write_text(text)
        monkeypatch.setenv("ASCEND_COMPAT_SHIMS", str(tmp_path / "mine"))
        trees = sources(f"{plugin}\n#> _version.py\n__version__ = '0.35.0rc1'", old, new)
        return check.run(*trees, shims=False).uncovered

    return run


@pytest.mark.parametrize(
    ("action", "why"),
    [
        ("Adapt('vllm.core:f', drop={'a': None})", "it already takes `a`"),
        ("Adapt('vllm.core:A.m', rename={'b': 'c'})", "it takes no `c`"),
        ("Wrap('vllm.core:A.gone', before=print)", "there is no `gone`"),
        ("Wrap('vllm.core:f', before=lambda: None)", "does not take the arguments (a)"),
        ("Supply('vllm.core:A.m', 1)", "`m` is already there"),
        ("Moved('vllm.core', to='vllm')", "the module is still there"),
    ],
)
def test_an_action_that_does_not_fit(with_shim, action, why):
    (finding,) = with_shim(action)
    assert finding.in_a_shim and why in finding.message


@pytest.mark.parametrize(
    ("line", "kind"),
    [
        ("from vllm.core import gone", "name-missing"),
        ("from vllm.core import g; g(1, 2)", "call-signature"),
        ("a.removed_member", "attribute-missing"),
        ("from vllm.core import f; f(a.kept_member)", None),
        ("a.own_member = 1; a.own_member", None),
        ("if a: from vllm.core import gone", None),
    ],
)
def test_a_shims_own_use_of_vllm(with_shim, line, kind):
    found = with_shim("Wrap('vllm.core:f', before=look)", f"def look(a):\n    {line}")
    assert [(each.kind, each.line) for each in found] == ([(kind, 3)] if kind else [])


@pytest.mark.parametrize(
    ("call", "action", "is_covered"),
    [
        ("f(1, 2)", "Adapt('vllm.core:f', order=['a', 'b'], drop={'b': 2})", True),
        ("f(1, 2)", "Adapt('vllm.core:f', drop={'b': 2})", False),
        ("f(1, b=2)", "Adapt('vllm.core:f', rename={'b': 'a'})", False),
        ("f(1, b=2)", "Wrap('vllm.core:f', around=lambda f, a, b: f(a))", True),
        ("f(1, b=2)", "Wrap('vllm.core:f', before=lambda a, b=0: None)", False),
        ("f(1, b=2)", "Wrap('vllm.core:f', around=lambda f, a: f(a, 'b'))", False),
    ],
)
def test_a_break_is_covered_only_if_the_call_would_bind(with_shim, call, action, is_covered):
    found = with_shim(
        action, plugin=f"from vllm.core import f\n{call}", old="def f(a, b): ...", new="def f(a): ..."
    )
    assert any(each.member == "b" for each in found) != is_covered
