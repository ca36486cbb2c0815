"""The verdict, on the recorded results of real pairs."""

from dataclasses import replace
from types import SimpleNamespace

import pytest

from ascend_compat import (
    Chip,
    CompatError,
    Model,
    Moved,
    Option,
    RequestField,
    Route,
    Shim,
    Together,
    Variable,
)
from ascend_compat.declare.subjects import Described, Launch, Uses, Without
from ascend_compat.resolve.catalogue import load_catalogue
from ascend_compat.resolve.features import feature_files
from ascend_compat.resolve.loading import Entry
from ascend_compat.resolve.matrix import load_matrix
from ascend_compat.support import messages, recognition
from ascend_compat.support.admit import admit, check_allowed_words
from ascend_compat.support.assessment import assess, assess_releases
from ascend_compat.support.limitation import Cause, Evidence, Limitation
from ascend_compat.support.sources import Site

MATRIX, CATALOGUE = load_matrix(), load_catalogue()


def pair(plugin, vllm, *more):
    return assess_releases(plugin, vllm, MATRIX, [*CATALOGUE, *more])


def refused(of, **launch):
    return [each.subject.name for each in admit(of.limitations, Launch(**launch)).refused]


def fault(subject, **more):
    return Limitation(subject, Cause.NOT_BRIDGED, Evidence("shim", "it changed", "a-shim"), **more)


@pytest.mark.parametrize(
    ("subject", "used", "not_used"),
    [
        (Uses("LoRA"), {"features": ["lora"]}, {"features": ["moe"]}),
        (Model("Step", "Step3p5"), {"architectures": ["Step3p5MTP"]}, {"architectures": ["XStep3p5"]}),
        (Model("AB"), {"architectures": ["C", "AB"]}, {"architectures": ["ABC"]}),
        (Option("a.b"), {"options": {"a.b": 1}}, {"options": {"a": {"c": 1}}}),
        (Option("a", "x", "y"), {"options": {"a": "y"}}, {"options": {"a": "z"}}),
        (Variable("V"), {"variables": {"V": "2"}}, {"variables": {"V": " False"}}),
        (RequestField("n"), {"request_fields": ["n"]}, {"request_fields": ["m"]}),
        (
            Together("moe", Chip("a3", "310P")),
            {"features": ["moe"], "chip": "A3"},
            {"features": ["moe"], "chip": "A2"},
        ),
        (Route("/a"), {"route": "/a"}, {"route": "/a/b"}),
        (Together("lora", Option("a")), {"features": ["lora"], "options": {"a": 1}}, {"features": ["lora"]}),
        (
            Together("moe", Without("lora")),
            {"features": ["moe"], "features_complete": True},
            {"features": ["moe"]},
        ),
    ],
)
def test_a_fault_refuses_what_uses_its_subject_until_the_word_that_it_gives_is_set(subject, used, not_used):
    limitations = [fault(subject)]
    assert admit(limitations, Launch(**not_used)) == ([], [], [])
    assert admit(limitations, Launch(**used)) == (limitations, [], [])

    word = messages.refusal(pair("0.35.0rc1", "0.36.0"), limitations).rpartition("=")[2].removesuffix(".")
    variables = {**used.get("variables", {}), "ASCEND_COMPAT_ALLOW": word.upper()}
    check_allowed_words(limitations, variables)
    assert admit(limitations, Launch(**{**used, "variables": variables})) == ([], limitations, [])


def test_new_model_allows_only_new_models_and_nothing_allows_a_pair_that_cannot_start():
    new, old, fatal = (
        fault(Model("A"), new_model=True),
        fault(Model("A")),
        fault(Uses("dense"), can_be_allowed=False),
    )
    for word, expected in (("new-model", [old, fatal]), ("all", [fatal])):
        launch = Launch(["dense"], ["A"], variables={"ASCEND_COMPAT_ALLOW": word})
        assert admit([new, old, fatal], launch).refused == expected


@pytest.mark.parametrize(
    "releases", [("0.23.0.post1", "0.26.0"), ("0.35.0rc1", "0.36.0"), ("0.18.0", "0.18.0")]
)
def test_another_packages_shim_changes_no_status_and_lifts_no_refusal(releases):
    shim = Shim(since="0.10.0", actions=[Moved("vllm.a", to="vllm.b")], broken=["chat", "my thing"])
    alone, beside = pair(*releases), pair(*releases, Entry("theirs", shim, built_in=False))
    assert "theirs" in [entry.id for entry in beside.shims]
    assert (beside.status, beside.evidence.stale) == (alone.status, alone.evidence.stale)
    assert beside.features == {**alone.features, "chat": "refused"}
    assert "my thing" in beside.broken


def test_edited_code_and_a_skipped_shim_lose_the_passes_and_keep_the_faults():
    recorded = pair("0.23.0.post1", "0.26.0")
    faults = {id: result for id, result in recorded.features.items() if result in ("differs", "fails")}
    assert faults
    skipping = assess(recorded.vllm, recorded.plugin, MATRIX, CATALOGUE, skip=["graph-mode-asks-runner"])
    edited = replace(recorded, plugin=replace(recorded.plugin, exact=False), as_recorded=False)
    for each in (skipping, edited):
        assert each.status == "unverified" and "same" not in each.features.values()
        assert each.features.items() >= faults.items()


def test_a_break_in_one_models_file_refuses_that_model_and_no_feature():
    gemma, recorded = "Gemma4ForConditionalGeneration", pair("0.28.0rc1", "0.29.0")
    assert refused(recorded, features=["dense", "lora", "qwen3"], architectures=["Qwen3ForCausalLM"]) == []
    assert refused(recorded, features=["dense", "lora"], architectures=[gemma]) == [gemma]


def test_one_models_pass_does_not_cancel_anothers_break():
    kimi, recorded = "KimiK3ForConditionalGeneration", pair("0.30.0rc2", "0.35.0")
    assert recorded.evidence.results.features["vision"].result == "same"
    assert kimi in refused(recorded, features=["vision"], architectures=[kimi])


def test_none_of_our_shims_says_what_is_broken_in_free_text():
    for entry in CATALOGUE:
        for each in entry.shim.broken:
            for part in (Uses(each) if isinstance(each, str) else each).parts:
                assert not isinstance(part, Described), entry.id
                assert not isinstance(part, Uses) or part.name in feature_files(), entry.id


@pytest.mark.parametrize("releases", MATRIX.pairs, ids="/".join)
def test_every_open_break_and_ignored_setting_is_a_limitation_that_can_speak(releases):
    recorded = pair(*releases)
    results = recorded.evidence.results
    findings = [each for each in recorded.limitations if each.evidence.source == "finding"]
    assert [each.evidence.text for each in findings] == [
        each.message for each in (*(results.open or ()), *results.ignored)
    ]
    assert all(isinstance(x.subject, Site) or not isinstance(x.subject, Described) for x in findings)


def test_an_error_while_recognising_a_feature_is_not_taken_for_no():
    with pytest.raises(CompatError, match=r"cannot tell whether this launch uses lora.*AttributeError"):
        recognition.in_config(["lora"], SimpleNamespace(model_config=None))
