import importlib
import sys

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from ascend_compat import Adapt, Moved, Refuse, Renamed, ShimError, Supply, Wrap

load = importlib.import_module
ONE = "def f(): return 1"


def plus(target, amount=100, **options):
    return Wrap(target, after=lambda result, *_: result + amount, **options)


def test_nothing_is_imported_until_the_program_asks(toys):
    toys.write("toy.m", ONE)
    toys.shim(plus("toy.m:f"))
    assert "toy.m" not in sys.modules
    assert load("toy.m").f() == 101
    assert "ascend_compat" not in type(load("toy.m").__loader__).__module__


def test_a_reload_is_patched_again_and_once(toys):
    toys.shim(plus("toy.m:f"), Supply("toy.m:x", 1))
    assert importlib.reload(toys.load("toy.m", ONE)).f() == 101


def test_an_import_that_failed_is_patched_when_retried(toys):
    toys.shim(plus("toy.m:f"))
    with pytest.raises(ImportError):
        toys.load("toy.m", "import toy.later\n" + ONE)
    toys.write("toy.later")
    assert load("toy.m").f() == 101


def test_an_action_that_raised_once_is_retried_with_its_module(toys):
    toys.shim(plus("toy.m:f"), Supply("toy.m:C.x", build=lambda: load("toy.later").x))
    with pytest.raises(ImportError):
        toys.load("toy.m", ONE + "\nclass C: ...")
    toys.write("toy.later", "x = 5")
    assert (load("toy.m").f(), load("toy.m").C.x) == (101, 5)


def test_copies_made_in_an_import_cycle_are_patched(toys):
    toys.write("toy.user", "from toy.m import f as copy")
    toys.shim(plus("toy.m:f"))
    toys.load("toy.m", ONE + "\nimport toy.user")
    assert load("toy.user").copy() == 101


def test_copies_made_before_the_engine_started_are_patched(toys):
    toys.write("toy.m", ONE)
    user = toys.load("toy.user", "from toy.m import f")
    toys.shim(plus("toy.m:f"))
    assert user.f() == 101


def test_a_patch_that_saves_the_original_saves_the_shimmed_one(toys):
    toys.write("toy.m", ONE)
    toys.shim(plus("toy.m:f"), plus("toy.m:f", 1000, once_imported="toy.patch"))
    toys.load("toy.patch", "from toy import m\nsaved = m.f\nm.f = lambda: saved() * 2")
    assert load("toy.m").f() == 1202


def test_a_shim_that_does_not_fit_is_rolled_back_and_stops_later_imports(toys):
    toys.shim(plus("toy.a:f"), plus("toy.b:missing"), other=[plus("toy.a:f", 10)])
    a = toys.load("toy.a", ONE)
    assert a.f() == 111
    for module in ("toy.b", "toy.b", "toy.unrelated"):  # as if the first error had been swallowed
        with pytest.raises(ShimError, match="there is no missing"):
            toys.load(module, "")
    assert a.f() == 11


def test_undo_leaves_a_later_wrapper_in_place_but_disarms_its_own(toys):
    engine = toys.shim(plus("toy.m:f"))
    module = toys.load("toy.m", ONE)
    shimmed = module.f
    module.f = theirs = lambda: shimmed() * 2
    engine.undo()
    assert module.f is theirs
    assert module.f() == 2


CLASSES = """
def f(x=0): return 1
class Base:
    def inherited(self): return 1
class C(Base):
    def plain(self): return 1
    @staticmethod
    def static(): return 1
    @classmethod
    def of_class(cls): return 1
    @property
    def computed(self): return 1
"""
FUNCTIONS = ["f", "C.plain", "C.static", "C.of_class", "C.computed", "C.inherited"]
REPLACING = st.sampled_from([f"toy.m:{name}" for name in FUNCTIONS]).flatmap(
    lambda target: st.sampled_from([plus(target), Adapt(target, drop={"gone": None})])
)
ADDING = [
    Supply("toy.m:C.extra", 1),
    Supply("toy.m:built", build=list),
    Renamed("toy.m:C.old", to="plain"),
    Refuse("toy.m:Gone", "It"),
    Moved("toy.m:moved", to="toy.m:f"),
]


@settings(derandomize=True, deadline=None, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(replacing=st.lists(REPLACING, max_size=6), adding=st.permutations(ADDING), data=st.data())
def test_undo_restores_every_raw_entry(toys, replacing, adding, data):
    module = toys.load("toy.m", CLASSES)

    def snapshot():
        return [(type(owner), dict(vars(owner))) for owner in (module, module.Base, module.C)]

    before = snapshot()
    engine = toys.shim(*data.draw(st.permutations([*replacing, *adding])))
    assert (module.built, module.moved) == ([], module.f)
    assert snapshot() != before
    engine.undo()
    assert snapshot() == before
