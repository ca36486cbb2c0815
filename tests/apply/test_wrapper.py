import threading
from types import SimpleNamespace

import pytest

from ascend_compat import ShimError, Wrap

RUNS = "limit = 1\ndef f(config, action): return action()"


def test_before_around_and_after_run_in_that_order(toys):
    seen = []
    toys.shim(
        Wrap(
            "toy.m:f",
            before=seen.append,
            around=lambda f, x: f(x + 1),
            after=lambda result, x: (result, x),
            only_if=lambda x: x > 0,
        )
    )
    f = toys.load("toy.m", "def f(x): return x * 10").f
    assert (f(1), f(-1), seen) == ((20, 1), -10, [1])


def test_attributes_are_restored_however_the_call_ends(toys):
    toys.shim(Wrap("toy.m:f", preserving=["config.inner.a"], swapping={"config.b": 2, "toy.m:limit": 9}))
    module = toys.load("toy.m", RUNS)
    config = SimpleNamespace(inner=SimpleNamespace(a=1))

    def action():
        config.inner.a = "reset"
        raise KeyError(config.b, module.limit)

    with pytest.raises(KeyError, match="2, 9"):
        module.f(action=action, config=config)
    assert (config, module.limit) == (SimpleNamespace(inner=SimpleNamespace(a=1)), 1)


def test_a_swapped_staticmethod_comes_back_as_one(toys):
    toys.shim(Wrap("toy.m:f", swapping={"toy.m:C.static": None}))
    module = toys.load("toy.m", RUNS + "\nclass C:\n    static = staticmethod(len)")
    assert module.f(None, lambda: module.C.static) is None
    assert isinstance(vars(module.C)["static"], staticmethod)


def test_swaps_that_overlap_in_two_threads_leave_nothing_behind(toys):
    toys.shim(Wrap("toy.m:f", swapping={"toy.m:limit": 9}))
    module = toys.load("toy.m", RUNS)
    first_in, second_in = threading.Event(), threading.Event()
    first = threading.Thread(target=module.f, args=(None, lambda: (first_in.set(), second_in.wait(10))))
    first.start()
    first_in.wait(10)

    def outlast_the_first():
        second_in.set()
        first.join()
        return module.limit

    assert module.f(None, outlast_the_first) == 9
    assert module.limit == 1


def test_a_generator_cannot_be_given_swapped_attributes(toys):
    toys.shim(Wrap("toy.m:f", preserving=["config.a"]))
    with pytest.raises(ShimError, match="generator"):
        toys.load("toy.m", "def f(config): yield")
