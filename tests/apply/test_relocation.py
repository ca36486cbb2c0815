import importlib
import importlib.util
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from ascend_compat import Moved, Refuse, ShimError, Supply, UnsupportedError

load = importlib.import_module


@pytest.fixture(params=["module", "name"])
def old_and_new(request, toys):
    toys.write("toy.new", "def f(): return 1\ndef calls_f(): return f()")
    if request.param == "name":
        toys.write("toy.old")
    toys.shim(Moved("toy.old" if request.param == "module" else "toy.old:f", to="toy.new"))
    return load("toy.old"), load("toy.new")


def test_a_patch_on_the_old_name_lands_in_the_new_home(old_and_new):
    old, new = old_and_new
    old.f = lambda: 2
    assert new.calls_f() == 2
    del old.f
    assert not hasattr(new, "f")


def test_nothing_is_cached(old_and_new):
    old, new = old_and_new
    assert old.f is new.f
    new.f = "replaced"
    assert old.f == "replaced"


def test_the_new_module_keeps_its_spec(old_and_new):
    assert [module.__spec__.name for module in old_and_new] == ["toy.old", "toy.new"]


def test_a_moved_package_runs_its_submodules_once(toys):
    toys.write("toy.new.sub", "import toy\ntoy.runs.append(1)\nclass C: ...")
    toys.write("toy", "runs = []")
    toys.shim(Moved("toy.old", to="toy.new"))
    assert load("toy.old.sub").C is load("toy.new.sub").C
    assert load("toy").runs == [1]
    assert load("toy.new").sub is sys.modules["toy.new.sub"]
    with pytest.raises(ModuleNotFoundError):
        load("toy.old.other")


@pytest.mark.parametrize("folder_left_behind", [False, True])
def test_a_deleted_parent_package_is_made_up(toys, folder_left_behind):
    toys.write("toy.new", "x = 1")
    if folder_left_behind:
        (toys.root / "toy/gone/__pycache__").mkdir(parents=True)
    toys.shim(Moved("toy.gone.layer", to="toy.new"))
    assert load("toy.gone.layer").x == 1


def test_a_split_module_serves_each_home(toys):
    toys.write("toy.a", "x = 1")
    toys.write("toy.b", "y = 2\n_private = 3")
    toys.shim(Moved("toy.old", to=["toy.a", "toy.b"]))
    names = {}
    exec("from toy.old import *", names)
    assert (names["x"], names["y"], "_private" in names) == (1, 2, False)
    load("toy.old").y = 5
    assert load("toy.b").y == 5


def test_a_deleted_module_can_be_rebuilt_from_other_actions(toys):
    toys.write("toy.new", "z = 3")
    toys.shim(
        Moved("toy.old", to=[]),
        Supply("toy.old:x", 1),
        Moved("toy.old:y", to="toy.new:z"),
        Refuse("toy.old:Gone", "The feature"),
    )
    old = load("toy.old")
    assert (old.x, old.y) == (1, 3)
    with pytest.raises(UnsupportedError, match="The feature"):
        type("Sub", (old.Gone,), {})()


def test_feature_tests_change_only_for_the_declared_names(toys):
    toys.write("toy.new", "x = y = 1")
    toys.write("toy.kept")
    toys.shim(Moved("toy.gone.layer", to="toy.new"), Moved("toy.kept:x", to="toy.new"))
    assert importlib.util.find_spec("toy.gone.layer")
    assert importlib.util.find_spec("toy.gone.other") is None
    assert hasattr(load("toy.kept"), "x")
    assert not hasattr(load("toy.kept"), "y")


def test_a_modules_own_lazy_attributes_still_work(toys):
    toys.write("toy.new", "x = 1")
    toys.write(
        "toy.old", "def __getattr__(name):\n    if name == 'lazy': return 2\n    raise AttributeError(name)"
    )
    toys.shim(Moved("toy.old:x", to="toy.new"))
    assert (load("toy.old").x, load("toy.old").lazy) == (1, 2)


def test_threads_that_race_for_an_alias_all_see_it_whole(toys):
    toys.write("toy.new", "import time\ntime.sleep(0.05)\nx = 1")
    toys.shim(Moved("toy.old", to="toy.new"))
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(lambda _: load("toy.old").x, range(8))) == [1] * 8


def test_undo_takes_the_aliases_away(toys):
    toys.write("toy.new", "x = 1")
    toys.write("toy.kept")
    engine = toys.shim(Moved("toy.old", to="toy.new"), Moved("toy.kept:x", to="toy.new"))
    kept = load("toy.kept")
    assert load("toy.old").x == kept.x
    engine.undo()
    assert type(kept) is type(sys)
    assert not hasattr(kept, "x")
    assert not hasattr(load("toy"), "old")
    with pytest.raises(ModuleNotFoundError):
        load("toy.old")


@pytest.mark.parametrize(
    ("move", "cause"),
    [
        (Moved("toy.old", to="toy.new"), "still there"),
        (Moved("toy.old:x", to="toy.new"), "still there"),
        (Moved("toy.old:y", to="toy.new"), "has no y"),
        (Moved("toy.old:y", to="toy.nowhere"), "does not exist"),
    ],
)
def test_a_wrong_move_is_refused(toys, move, cause):
    toys.write("toy.old", "x = 1")
    toys.write("toy.new", "x = 1")
    toys.shim(move)
    with pytest.raises(ShimError, match=cause):
        _ = load("toy.old").y
