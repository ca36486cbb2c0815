"""How launches are shared and split. The launches themselves are played by a rule."""

from pathlib import Path
from types import SimpleNamespace

import pytest

from ascend_compat.resolve.features import feature, provable
from ascend_compat.verify import feature_plan, scenarios

PACK = ["graph", "preemption", "sleep", "structured-output"]


@pytest.fixture
def prove(toy, monkeypatch):
    def prove(fails, natively=True):
        launches = []

        def attempt(pack, ids):
            launches.append(list(ids))
            errors = {id: "boom" if fails(id, ids) else None for id in ids}
            return {id: scenarios.Result(id, not error, error, Path(), 1.0) for id, error in errors.items()}

        monkeypatch.setattr(scenarios._Pack, "_attempt", attempt)
        monkeypatch.setattr(scenarios._Pack, "_pass_together_natively", lambda pack, ids: natively)
        results = scenarios.run_scenarios(toy(), PACK)
        return {each.name: each.error for each in results if each.error}, launches

    monkeypatch.setattr(scenarios, "_prepare", lambda *args: None)
    monkeypatch.setattr(feature_plan, "tiny_models", lambda *args, **which: Path("models"))
    return prove


def test_features_that_pass_share_one_launch(prove):
    assert prove(lambda id, ids: False) == ({}, [PACK])


def test_a_feature_that_stops_the_engine_takes_no_other_with_it(prove):
    errors, launches = prove(lambda id, ids: "sleep" in ids)
    assert errors == {"sleep": "boom"}
    assert sorted(launches[1:]) == [["graph", "structured-output"], ["preemption"], ["sleep"]]


@pytest.mark.parametrize("natively", [True, False])
def test_a_fault_of_the_combination_counts_only_if_the_native_pair_lacks_it(prove, natively):
    errors, _ = prove(lambda id, ids: id == "graph" and "sleep" in ids, natively)
    assert errors == ({"graph": f"together with the rest of {', '.join(PACK)}: boom"} if natively else {})


def test_the_features_of_a_pack_agree_on_their_launch():
    launches = {}
    for each in filter(lambda each: each.pack, map(feature, provable())):
        for name, value in {
            **each.engine,
            **each.variables,
            "model": each.model,
            "by": each.launcher,
        }.items():
            assert launches.setdefault((each.pack, name), value) == value, (each.pack, name)


@pytest.mark.parametrize(
    ("id", "differs", "expected"),
    [
        ("data-parallel", [False], [True]),
        ("data-parallel", [True, False], [True, False]),
        ("data-parallel", [True, True], [True, False]),
        ("mc2", [True], [True]),  # its replicas are simulated
        ("parallel", [True], [True]),
    ],
)
def test_only_real_replicas_get_a_second_comparison(toy, monkeypatch, id, differs, expected):
    from_the_cache = []

    def launch(pair, plan, cached=True):
        from_the_cache.append(cached)
        return SimpleNamespace(plan=plan, job=plan.job(pair))

    def results(launches):
        differ = differs[len(from_the_cache) - 1]
        return [scenarios.Result(id, not differ, None, Path(), 1.0, only_calls_differ=differ)]

    monkeypatch.setattr(scenarios, "_prepare", lambda *args: None)
    monkeypatch.setattr(feature_plan, "tiny_models", lambda *args, **which: Path("models"))
    monkeypatch.setattr(scenarios, "Launches", launch)
    monkeypatch.setattr(scenarios.pipeline, "results", results)
    (result,) = scenarios.run_scenarios(toy(), [id])
    assert (from_the_cache, result.passed) == (expected, not differs[-1])
