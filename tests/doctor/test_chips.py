"""A fault of one chip is refused on that chip, by the launch and by `doctor`."""

import json
import sys
from dataclasses import replace
from types import SimpleNamespace

import pytest

from ascend_compat import Chip, Moved, Shim, ShimError, Together, UnsupportedError
from ascend_compat.apply.guard import Guard
from ascend_compat.declare.subjects import Launch
from ascend_compat.doctor.commands import Host
from ascend_compat.doctor.installed import Installed
from ascend_compat.doctor.obstacles import launch_of
from ascend_compat.doctor.question import Question, ask
from ascend_compat.resolve.loading import Entry
from ascend_compat.resolve.matrix import load_matrix
from ascend_compat.support.admit import admit
from ascend_compat.support.assessment import assess_releases


@pytest.fixture
def pair(tmp_path):
    shim = Shim(since="0.10.0", actions=[Moved("vllm.a", to="vllm.b")], broken=[Together("lora", Chip("A3"))])
    found = assess_releases("0.35.0rc1", "0.35.0", load_matrix(), [Entry("theirs", shim, built_in=False)])
    return replace(found, plugin=replace(found.plugin, path=tmp_path))


@pytest.mark.parametrize("built", ["__device_type__ = 'A3'", '__soc_version__ = "ascend910_9391"'])
def test_the_launch_reads_the_chip_from_the_plugins_build(pair, tmp_path, monkeypatch, built):
    Guard(pair).judge(Launch(["lora"]))
    (tmp_path / "_build_info.py").write_text(built)
    with pytest.raises(UnsupportedError, match=r"lora \(--enable-lora\) with chip A3 does not work"):
        Guard(pair).judge(Launch(["lora"]))
    monkeypatch.setenv("ASCEND_COMPAT_ALLOW", "lora")
    monkeypatch.setenv("_ASCEND_COMPAT_SAID", "")
    Guard(pair).judge(Launch(["lora"]))


def test_a_module_that_is_loaded_says_more_than_the_file(pair, tmp_path, monkeypatch):
    (tmp_path / "_build_info.py").write_text("__device_type__ = 'A3'")
    monkeypatch.setitem(sys.modules, "vllm_ascend._build_info", SimpleNamespace(__device_type__="_310P"))
    Guard(pair).judge(Launch(["lora"]))
    sys.modules["vllm_ascend._build_info"].__device_type__ = "A3"
    with pytest.raises(UnsupportedError):
        Guard(pair).judge(Launch(["lora"]))


@pytest.mark.parametrize(("chip", "refusals"), [("A3", 1), ("A2", 0), (None, 0)])
def test_doctor_asks_about_the_machines_chip(pair, chip, refusals):
    launch = launch_of(Question(features=["lora"]), Installed(Host(chip=chip)))
    assert len(admit(pair.limitations, launch).refused) == refusals


@pytest.mark.parametrize("chips", [(), ("A4",), (3,)])
def test_an_unknown_chip_is_named(chips):
    with pytest.raises(ShimError, match="A2, A3, A5, A6, 310P"):
        Chip(*chips)


@pytest.mark.parametrize(
    ("chip", "expected"),
    [("A2", set()), ("A3", {"mc2"}), ("A5", {"mc2", "atlas-a5", "atlas-a5-moe", "atlas-a5-mla"})],
)
def test_doctor_finds_the_features_that_the_asked_chip_turns_on(tmp_path, chip, expected):
    config = {"architectures": ["DeepseekV3ForCausalLM"], "kv_lora_rank": 512, "n_routed_experts": 8}
    (tmp_path / "config.json").write_text(json.dumps(config))
    question = ask(None, [str(tmp_path), "-ep", "-tp", "2"], chip, Installed(Host(chip=chip)))
    assert {id for id in question.features if id.startswith(("mc2", "atlas"))} == expected
