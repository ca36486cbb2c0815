"""Shims beside tools that patch, wrap or ship code: mock, pytest, cloudpickle, wrapt, OpenTelemetry."""

import asyncio
import importlib
import pickle
import sys
from unittest import mock

import cloudpickle
import pytest
import wrapt
from opentelemetry.instrumentation.utils import unwrap

from ascend_compat import Adapt, Moved, Renamed, Supply, Wrap

MOVES = {
    "name": Moved("toy.kept:f", to="toy.second"),
    "module": Moved("toy.gone", to="toy.second"),
    "split module": Moved("toy.gone", to=["toy.first", "toy.second"]),
}


@pytest.fixture(params=MOVES)
def moved(request, toys):
    """The old module and the new one, between which `f` has moved."""
    for name, source in (("kept", ""), ("first", "g = 1"), ("second", "def f(): return 'real'")):
        toys.write(f"toy.{name}", source)
    toys.shim(MOVES[request.param])
    yield importlib.import_module(MOVES[request.param].module), importlib.import_module("toy.second")
    assert not hasattr(importlib.import_module("toy.first"), "f")


@pytest.mark.parametrize("options", [{}, {"create": True}, {"autospec": True}])
def test_mock_patches_a_moved_name_and_restores_it(moved, options):
    old, new = moved
    real = new.f
    with mock.patch(f"{old.__name__}.f", **options) as outer:
        with mock.patch.object(old, "f", "inner"):
            assert new.f == "inner"
        assert old.f is new.f is outer
    assert old.f is new.f is real


@pytest.mark.parametrize(
    "change", [lambda p, old: p.setattr(old, "f", 1), lambda p, old: p.delattr(old, "f")]
)
def test_monkeypatch_changes_a_moved_name_and_restores_it(moved, change):
    old, new = moved
    real = new.f
    with pytest.MonkeyPatch.context() as patch:
        change(patch, old)
        assert getattr(old, "f", None) == getattr(new, "f", None) != real
    assert old.f is new.f is real


def test_a_name_that_mock_created_is_gone_again(moved):
    old, new = moved
    with mock.patch.object(old, "novel", 1, create=True):
        assert old.novel == 1
    assert not hasattr(old, "novel") and not hasattr(new, "novel")


def test_mock_restores_a_supplied_name_and_a_renamed_member(toys):
    toys.shim(Supply("toy.m:made", build=lambda: "built"), Renamed("toy.m:C.old", to="new"))
    module = toys.load("toy.m", "class C: new = 'of the class'")
    instance = module.C()
    instance.new = "its own"
    with mock.patch.object(module, "made", 1), mock.patch.object(instance, "old", 2):
        assert (module.made, instance.new) == (1, 2)
    assert (module.made, instance.new) == ("built", "its own")


def test_cloudpickle_sends_a_function_that_holds_such_a_module(moved):
    old, _ = moved
    assert pickle.loads(cloudpickle.dumps(lambda: old.f()))() == "real"
    assert pickle.loads(cloudpickle.dumps(old)) is old


def test_shimmed_functions_and_methods_can_be_sent(toys):
    toys.write("toy.home", "def f(new): return new\nclass C:\n    def new(self): return 'method'")
    rename = {"old": "new"}
    toys.shim(Adapt("toy.user:f", rename=rename), Renamed("toy.home:C.old", to="new"))
    user = toys.load("toy.user", "from toy.home import C, f")
    assert pickle.loads(cloudpickle.dumps(user.f))(old=3) == 3
    assert pickle.loads(pickle.dumps(user.C().old))() == "method"


CLASS = """
class C:
    def plain(self, new): return new
    async def awaited(self, new): return new
    @staticmethod
    def static(new): return new
    @classmethod
    def of_class(cls, new): return new
class D(C): pass
"""


@pytest.mark.parametrize("wrapt_first", [True, False])
@pytest.mark.parametrize("name", ["plain", "awaited", "static", "of_class"])
def test_a_method_under_wrapt_runs_both_wrappers(toys, name, wrapt_first):
    module, seen = toys.load("toy.m", CLASS), []

    def trace(wrapped, instance, args, kwargs):
        seen.append(instance)
        return wrapped(*args, **kwargs)

    steps = [
        lambda: wrapt.wrap_function_wrapper(module, f"C.{name}", trace),
        lambda: toys.shim(Adapt(f"toy.m:C.{name}", rename={"old": "new"}, result=lambda value: value + 1)),
    ]
    for step in steps if wrapt_first else reversed(steps):
        step()
    instance = module.D()
    result = getattr(instance, name)(old=1)
    assert (asyncio.run(result) if name == "awaited" else result) == 2
    assert seen == [{"static": None, "of_class": module.D}.get(name, instance)]


@pytest.mark.parametrize("wrapts_place", [0, 1])
def test_opentelemetry_instruments_on_import_and_leaves_the_shim_when_it_goes(
    toys, monkeypatch, wrapts_place
):
    monkeypatch.setattr(sys, "meta_path", [f for f in sys.meta_path if "wrapt" not in type(f).__module__])
    sys.meta_path.insert(wrapts_place, wrapt.importer.ImportHookFinder())
    toys.shim(Wrap("toy.m:f", after=lambda result: result + 100))
    wrapt.register_post_import_hook(
        lambda module: wrapt.wrap_function_wrapper(module, "f", lambda f, _, args, kwargs: f() * 2), "toy.m"
    )
    module = toys.load("toy.m", "def f(): return 1")
    assert module.f() == 202
    unwrap(module, "f")
    assert module.f() == 101
