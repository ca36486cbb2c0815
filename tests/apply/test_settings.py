"""The Setting action, on toy engine arguments."""

import copy
import dataclasses
import json
import os

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ascend_compat import CompatError, Has, Lacks, Setting, ShimError
from ascend_compat.apply.settings import translate


@dataclasses.dataclass
class Graph:
    sizes: list | None = None
    window: int = 1000


@dataclasses.dataclass
class Args:
    additional_config: object = dataclasses.field(default_factory=dict)
    graph: Graph = dataclasses.field(default_factory=Graph)
    eager: bool = False
    level: int = 2
    first: None = None
    second: None = None

    def create_engine_config(self):
        return self.additional_config


@pytest.fixture(autouse=True)
def _nothing_said_yet(monkeypatch):
    monkeypatch.setattr(os, "environ", {})


def translated(given, *rules, **others):
    args = Args(given, **others)
    translate(args, rules)
    return args


@pytest.mark.parametrize(
    ("given", "rules", "expected"),
    [
        ({"a": 1, "z": 2}, [Setting("a", to="b.c")], {"b": {"c": 1}, "z": 2}),
        ({"a": {"b": 1}}, [Setting("a.b", to="c")], {"c": 1}),
        ({"a": 1}, [Setting("a", to=["b", "c"])], {"b": 1, "c": 1}),
        ({"a": 1, "b": False}, [Setting("a", to=["b", "c"])], {"b": False, "c": 1}),
        ({"a": 1}, [Setting("b", to="c"), Setting("a", to="b")], {"c": 1}),
        ({"a": {"b": 1, "c": 2}}, [Setting("a"), Setting("a.b", to="d")], {"d": 1}),
        ({"a": None}, [Setting("a", to="b", convert=int)], {}),
        ({"a": 1, "b": None}, [Setting("a", to="b.c")], {"b": {"c": 1}}),
        ({"a": 1, "b": "malformed"}, [Setting("a", to="b.c")], {"b": "malformed"}),
        ({"a": True}, [Setting("a.b", to="c"), Setting("a")], {}),
        ({"a": 1}, [Setting("a", to="b", only_if=lambda args: args.eager)], {"a": 1}),
        ({"a": 1}, [Setting("a", to="b"), Setting("b", to="a")], {"a": 1}),
        (None, [Setting("a")], None),
    ],
)
def test_keys(given, rules, expected):
    assert translated(given, *rules).additional_config == expected


def test_an_engine_argument_is_set_on_a_copy():
    graph = Graph()
    assert translated({"a": [16]}, Setting("a", argument="graph.sizes"), graph=graph).graph.sizes == [16]
    assert graph == Graph()


def test_an_argument_that_is_not_at_its_default_wins():
    rule = Setting("a", argument="graph.window", unless=["eager", "not_in_this_vllm"])
    assert translated({"a": 5}, rule).graph.window == 5
    assert translated({"a": 5}, rule, graph=Graph(window=7)).graph.window == 7
    assert translated({"a": 5}, rule, eager=True).graph.window == 1000


def test_one_warning_names_the_users_keys_and_the_last_spelling(capsys):
    rules = [
        Setting("a", to="b"),
        Setting("b", argument="graph.sizes"),
        Setting("c", to="d"),
        Setting("e"),
        Setting("h", argument="not_in_this_vllm"),
    ]
    for _ in range(2):
        translated({"a": [16], "c": 1, "d": 2, "e": {"f": 1, "g": 2}, "h": 3}, *rules)
    assert capsys.readouterr().err == (
        "ascend_compat: warning: additional_config has outdated keys. Now spelled: a -> graph.sizes=[16]. "
        "Overridden: c (by d). No equivalent, so ignored: h; e.f; e.g.\n"
    )


def test_current_keys_are_left_in_silence(capsys):
    given = {"b": {"c": 1}}
    assert translated(given, Setting("a", to="b.c"), Setting("b.d")).additional_config is given
    assert capsys.readouterr().err == ""


def test_a_bad_value_names_its_key_and_changes_nothing():
    args = Args({"a": 1, "b": "many"})
    with pytest.raises(CompatError, match="b='many' cannot be translated"):
        translate(args, [Setting("a", to="c"), Setting("b", to="d", convert=int)])
    assert args == Args({"a": 1, "b": "many"})


def test_probes_read_the_installed_plugin(toys):
    toys.write("vllm_ascend.config", "KEYS = ['a']")
    rules = [Setting(key, when=[Lacks("vllm_ascend.config", f"'{key}'")]) for key in "ab"]
    assert translated({"a": 1, "b": 2}, *rules).additional_config == {"a": 1}


def test_shims_share_one_wrapper_and_are_undone(toys, monkeypatch, capsys):
    monkeypatch.setattr(Setting, "target", f"{__name__}:Args.create_engine_config")
    before = dict(vars(Args))
    engine = toys.shim(Setting("a", to="b"), other=[Setting("c")])
    assert Args({"a": 1, "c": 2}).create_engine_config() == {"b": 1}
    assert capsys.readouterr().err.count("\n") == 1
    engine.undo()
    assert vars(Args) == before


@dataclasses.dataclass
class AsyncArgs(Args):
    logs: bool = False


@pytest.mark.parametrize("kind", [Args, AsyncArgs])
@pytest.mark.parametrize(
    ("keywords", "expected"),
    [
        ({}, 5),
        ({"level": 2}, 2),
        ({"eager": False}, 5),
        ({"graph": {"window": 1000}}, 2),
        ({"first": None}, 5),
    ],
)
def test_an_argument_that_is_given_at_its_default_wins(toys, monkeypatch, kind, keywords, expected):
    monkeypatch.setattr(Setting, "target", f"{__name__}:Args.create_engine_config")
    toys.shim(Setting("a", argument="level", unless=["eager", "graph.window", "first"]))
    args = copy.deepcopy(kind(additional_config={"a": 5}, **keywords))
    args.graph = Graph()  # vLLM makes an object of the dict
    assert (args.create_engine_config(), type(args.additional_config), args.level) == ({}, dict, expected)
    current = {"b": 1}
    assert kind(additional_config=current).additional_config is current


@pytest.mark.parametrize(
    "fields",
    [{"to": "a.b"}, {"to": 3}, {"argument": "--flag"}, {"convert": 1}, {"when": [Has("vllm.config")]}],
)
def test_a_malformed_setting_names_its_field(fields):
    with pytest.raises(ShimError, match=f"Setting.{next(iter(fields))}"):
        Setting("a", **fields)


_KEYS = st.sampled_from("abcd")
_VALUES = st.recursive(st.none() | st.integers(), lambda inner: st.dictionaries(_KEYS, inner), max_leaves=6)


@settings(derandomize=True, max_examples=60, deadline=None, database=None)
@given(st.dictionaries(_KEYS, _VALUES))
def test_the_users_dict_survives_and_a_second_pass_changes_nothing(given):
    rules = [Setting("a.b", to="c.d"), Setting("a"), Setting("b", to="d")]
    before = copy.deepcopy(given)
    once = translated(given, *rules).additional_config
    assert json.dumps(given) == json.dumps(before)
    assert not {"a", "b"} & once.keys()
    assert translated(once, *rules).additional_config is once
