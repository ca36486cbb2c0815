"""What `verify --device npu` makes of a machine's cards. The launches are in tests/real/test_cards.py."""

from dataclasses import replace
from pathlib import Path

import pytest

from ascend_compat.errors import CompatError
from ascend_compat.resolve.features import provable
from ascend_compat.resolve.results import Record
from ascend_compat.verify import feature_plan, scenarios
from ascend_compat.verify.cards.choice import why_skipped
from ascend_compat.verify.machine import GIB, Card, Machine


def machine(*free, chip="A2"):
    return Machine(chip, [Card(str(2 * place), each * GIB, 64 * GIB) for place, each in enumerate(free)], {})


def test_an_engine_takes_a_small_share_of_the_emptiest_cards_in_their_order():
    busy = machine(20, 2, 10, 60)
    assert busy.share(2, busy.small_share) == {
        "ASCEND_RT_VISIBLE_DEVICES": "0,6",
        "gpu_memory_utilization": 0.0938,
    }
    with pytest.raises(CompatError, match="needs 4 cards with 6 GiB free, and this machine has 3"):
        busy.share(4, busy.small_share)


def test_a_busy_card_does_not_count():
    assert why_skipped("parallel", machine(60, 60)) is None
    assert "needs 2 cards" in why_skipped("parallel", machine(60, 1))


def test_what_fails_on_the_native_pair_is_not_held_against_a_card():
    assert "native pair" in why_skipped("lora", machine(60), Record("unproved"))
    assert why_skipped("lora", machine(60), Record("same")) is None


def test_each_chip_runs_its_own_scenarios():
    def run_on(chip):
        return {id for id in provable() if not why_skipped(id, machine(60, 60, chip=chip))}

    assert run_on("310P") == {"dense", "sampled", "serve", "atlas-310p", "atlas-310p-moe"}
    assert run_on("A6") == {"dense", "sampled", "serve"}
    assert {"graph", "expert-parallel"} <= run_on("A3") and not {"mc2", "ray", "atlas-a5"} & run_on("A3")


def test_features_that_fail_only_together_fail_on_a_card(toy, monkeypatch):
    def attempt(pack, ids):
        error = "boom" if len(ids) > 1 else None
        return {id: scenarios.Result(id, not error, error, Path(), 1.0) for id in ids}

    monkeypatch.setattr(scenarios._Pack, "_attempt", attempt)
    monkeypatch.setattr(feature_plan, "tiny_models", lambda *args, **which: Path("models"))
    env = replace(toy(), device="npu", chip="A2", machine=machine(60))
    assert not any(each.passed for each in scenarios.run_scenarios(env, ["preemption", "sleep"]))


def test_a_large_model_is_sent_to_the_form_with_a_command(toy, tmp_path):
    with (tmp_path / "model.safetensors").open("wb") as weights:
        weights.truncate(60 * GIB)  # sparse
    env = replace(toy(), device="npu", chip="A2", machine=machine(60))
    with pytest.raises(CompatError, match="verify --device npu -- vllm serve MODEL FLAGS"):
        list(scenarios.run_scenarios(env, ["dense"], model=str(tmp_path)))
