import asyncio
import inspect
import operator
import pickle
import typing

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from ascend_compat import Adapt, ShimError, UnsupportedError

ECHO = "def f(a, b, c=3, *, d=4): return a, b, c, d"
NAMES = ["a", "b", "c", "d"]


@settings(derandomize=True, deadline=None, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    order=st.permutations([*NAMES, "gone"]),
    renamed=st.sets(st.sampled_from(NAMES)),
    converted=st.sets(st.sampled_from(NAMES)),
    by_position=st.integers(0, 5),
)
def test_any_old_spelling_of_a_call_means_the_same(toys, order, renamed, converted, by_position):
    module = toys.load("toy.m", ECHO)
    old = {name: f"old_{name}" if name in renamed else name for name in order}
    engine = toys.shim(
        Adapt(
            "toy.m:f",
            order=list(old.values()),
            rename={old[name]: name for name in renamed},
            convert={old[name]: str.upper for name in converted},
            drop={"gone": "gone"},
        )
    )
    result = module.f(*order[:by_position], **{old[name]: name for name in order[by_position:]})
    engine.undo()
    assert result == tuple(name.upper() if name in converted else name for name in NAMES)


def test_a_renamed_flag_is_converted_only_under_its_old_name(toys):
    toys.shim(Adapt("toy.m:f", rename={"clear": "defer"}, convert={"clear": operator.not_}))
    f = toys.load("toy.m", "def f(defer): return defer").f
    assert (f(clear=True), f(defer=True), f(True)) == (False, True, True)
    with pytest.raises(TypeError, match="multiple values"):
        f(clear=True, defer=True)


@pytest.mark.parametrize("off", [0, lambda value: not value])
def test_a_dropped_argument_is_refused_when_its_feature_is_on(toys, off):
    toys.shim(Adapt("toy.m:f", drop={"loras": off}, feature="LoRA"))
    f = toys.load("toy.m", ECHO).f
    assert f(1, 2, loras=0) == (1, 2, 3, 4)
    with pytest.raises(UnsupportedError, match=r"LoRA \(loras\).*shim it.*vllm-ascend 3 supports it"):
        f(1, 2, loras=2)


def test_a_default_yields_to_the_caller(toys):
    toys.shim(Adapt("toy.m:f", default={"b": "default"}, result=list))
    f = toys.load("toy.m", ECHO).f
    assert [f(1)[1], f(1, 2)[1], f(1, b=5)[1]] == ["default", 2, 5]
    assert f(1, 2) == [1, 2, 3, 4]


def test_each_kind_of_method_stays_its_kind(toys):
    toys.shim(*(Adapt(f"toy.m:C.{name}", order=["y", "x"]) for name in ("plain", "static", "of_class")))
    cls = toys.load(
        "toy.m",
        """
        class C:
            def plain(self, x, y): return x
            @staticmethod
            def static(x, y): return x
            @classmethod
            def of_class(cls, x, y): return x
        """,
    ).C
    assert [cls().plain(1, 2), cls().static(1, 2), cls.static(1, 2), cls.of_class(1, 2)] == [2] * 4


def test_an_adapter_is_a_plain_function_that_looks_like_its_target(toys):
    toys.shim(Adapt("toy.m:f", drop={"gone": None}))
    f = toys.load("toy.m", "class Tensor: ...\ndef f(x: 'Tensor') -> 'Tensor': return x").f
    assert type(f) is type(lambda: None)
    assert pickle.loads(pickle.dumps(f)) is f
    assert list(inspect.signature(f).parameters) == ["x"]
    assert eval(f.__annotations__["x"], f.__globals__) is typing.get_type_hints(f)["x"]


def test_a_coroutine_function_stays_one(toys):
    toys.shim(Adapt("toy.m:f", rename={"old": "x"}, result=str))
    f = toys.load("toy.m", "async def f(x): return x").f
    assert inspect.iscoroutinefunction(f)
    assert asyncio.run(f(old=1)) == "1"


def test_a_dataclass_adapter_reaches_subclasses_defined_later(toys):
    toys.shim(Adapt("toy.base:Base.__init__", rename={"old": "new"}))
    toys.write("toy.base", "from dataclasses import dataclass\n@dataclass\nclass Base:\n    new: int")
    module = toys.load(
        "toy.sub",
        """
        from toy.base import Base, dataclass
        @dataclass
        class Sub(Base):
            more: int = 0
        @dataclass
        class KeepsOld(Base):
            old: int = 0
        """,
    )
    assert module.Sub(old=1, more=2) == module.Sub(1, 2)
    assert vars(module.KeepsOld(new=1, old=2)) == {"new": 1, "old": 2}


def test_adapting_an_imported_name_leaves_other_callers_alone(toys):
    toys.shim(Adapt("toy.user:f", order=["b", "a"]))
    home = toys.load("toy.home", ECHO)
    user = toys.load("toy.user", "from toy.home import f")
    assert (user.f(1, 2)[:2], home.f(1, 2)[:2]) == ((2, 1), (1, 2))


@pytest.mark.parametrize(
    ("action", "cause"),
    [
        (Adapt("toy.m:g", drop={"x": 0}), "there is no g"),
        (Adapt("toy.m:Gone.f", drop={"x": 0}), "there is no Gone"),
        (Adapt("toy.m:f", drop={"c": 3}), "it already takes c"),
        (Adapt("toy.m:f", rename={"x": "y"}), "it takes no y"),
        (Adapt("toy.m:C", drop={"x": 0}), r"its constructor is C\.__init__"),
    ],
)
def test_an_unexpected_target_names_the_shim_the_target_and_both_versions(toys, action, cause):
    toys.shim(action)
    with pytest.raises(ShimError, match=f"shim it does not fit {action.target}.*1 on vLLM 2.*{cause}"):
        toys.load("toy.m", ECHO + "\nclass C: ...")
