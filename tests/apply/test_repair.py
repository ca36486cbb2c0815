import dataclasses

import pytest

from ascend_compat import KeywordOnly, Refuse, Renamed, ShimError, Supply, UnsupportedError

ABSTRACT = """
import abc
class Base(abc.ABC):
    @abc.abstractmethod
    def new(self): ...
class Impl(Base): ...
class Deeper(Impl): ...
class Deepest(Deeper): ...
"""


def test_a_supplied_method_makes_every_subclass_concrete_until_undone(toys):
    module = toys.load("toy.m", ABSTRACT)
    engine = toys.shim(Supply("toy.m:Impl.new", lambda self: 1))
    assert module.Deepest().new() == 1
    engine.undo()
    with pytest.raises(TypeError, match="abstract"):
        module.Deepest()


def test_a_default_reaches_existing_instances_and_yields_to_their_own(toys):
    module = toys.load("toy.m", "class C: ...\nbare, own = C(), C()\nown.x = 2")
    toys.shim(Supply("toy.m:C.x", 1))
    assert (module.bare.x, module.own.x) == (1, 2)


def test_a_supplied_field_survives_replace_and_reaches_later_subclasses(toys):
    engine = toys.shim(Supply("toy.m:Base.old", None, as_field=True))
    base = toys.load("toy.m", "import dataclasses\n@dataclasses.dataclass\nclass Base:\n    a: int").Base
    child = dataclasses.make_dataclass("Child", [("b", int)], bases=(base,))
    assert base(1).old is None
    assert dataclasses.replace(base(1, old=5), a=2).old == 5
    assert dataclasses.replace(child(1, 2, old=5), b=3) == child(1, 3, old=5)
    engine.undo()
    assert [field.name for field in dataclasses.fields(base(1))] == ["a"]


def test_only_a_dataclass_takes_a_field(toys):
    toys.shim(Supply("toy.m:C.old", None, as_field=True))
    with pytest.raises(ShimError, match="C is not a dataclass"):
        toys.load("toy.m", "class C: ...")


def test_a_module_level_value_is_built_once_on_first_use(toys):
    built = []
    toys.shim(Supply("toy.m:x", build=lambda: built.append(1) or "value"))
    module = toys.load("toy.m", "")
    assert built == []
    assert (module.x, module.x, built) == ("value", "value", [1])


def test_renamed_members_follow_writes_and_overrides(toys):
    toys.shim(Renamed("toy.m:C.old", to="new"), Renamed("toy.m:C.weight", to="inner.weight"))
    module = toys.load(
        "toy.m",
        """
        class C:
            def new(self): return 1
        class Sub(C):
            def new(self): return 2
        class Inner: ...
        """,
    )
    sub = module.Sub()
    sub.inner = module.Inner()
    sub.weight = 5
    assert (sub.old(), module.C.old(sub), sub.inner.weight, sub.weight) == (2, 2, 5, 5)


def test_a_refused_feature_raises_only_when_used(toys):
    toys.shim(Refuse("toy.m:Impl.new", "Sparse"), Refuse("toy.m:f", "Big", only_if=lambda x: x > 1))
    module = toys.load("toy.m", ABSTRACT + "def f(x): return x")
    impl = module.Impl()
    assert module.f(1) == 1
    with pytest.raises(UnsupportedError, match=r"Sparse cannot be used.*shim it"):
        impl.new()
    with pytest.raises(UnsupportedError, match="Big"):
        module.f(2)


def test_a_member_that_is_there_is_never_overwritten(toys):
    toys.shim(Supply("toy.m:C.x", 1))
    with pytest.raises(ShimError, match="already there"):
        toys.load("toy.m", "class C:\n    x = 2")


def test_each_instance_gets_its_own_value(toys):
    toys.shim(Supply("toy.m:C.waiting", build=list, per_instance=True))
    cls = toys.load("toy.m", "class C: ...").C
    one, other = cls(), cls()
    one.waiting.append(1)
    assert (one.waiting, other.waiting) == ([1], [])


def test_a_required_field_may_follow_the_bases_default(toys):
    engine = toys.shim(KeywordOnly("toy.m:Base"))
    base = toys.load(
        "toy.m", "import dataclasses\n@dataclasses.dataclass\nclass Base:\n    a: int\n    b: int = 0"
    ).Base
    child = dataclasses.make_dataclass("Child", [("c", int)], bases=(base,))
    assert (vars(child(1, 2)), base(1, 2).b) == ({"a": 1, "b": 0, "c": 2}, 2)
    engine.undo()
    with pytest.raises(TypeError, match="follows default"):
        dataclasses.make_dataclass("Child", [("c", int)], bases=(base,))
