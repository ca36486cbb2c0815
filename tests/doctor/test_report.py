import sys

import ascend_compat
from ascend_compat import Moved, Shim
from ascend_compat.resolve import evidence
from ascend_compat.resolve.loading import Entry
from ascend_compat.resolve.matrix import load_matrix

PIN = "1234567890abcdef1234567890abcdef12345678"


def test_a_native_pair_is_fine_and_nothing_is_imported(machine, monkeypatch):
    machine.install("0.13.0", "0.13.0")
    edited = machine.report()
    assert (edited["status"], edited["problems"]) == ("unverified", [])

    matrix = load_matrix()
    released = {"vllm": matrix.vllm["0.13.0"], "vllm_ascend": matrix.plugins["0.13.0"]}
    monkeypatch.setattr(evidence, "fingerprint", lambda tree: released[tree.name].code[0])
    report = machine.report()
    assert (report["schema"], report["status"], report["shims"], report["problems"]) == (1, "native", [], [])
    assert report["vllm"]["path"] == str(machine.site / "vllm")
    assert report["plugin"]["written_for"] == "0.13.0"
    assert not {"vllm", "vllm_ascend"} & set(sys.modules)


def test_status_gives_the_same_facts(machine):
    machine.install("0.16.0", "0.14.0rc1")
    shim = Shim(since="0.16.0", actions=[Moved("vllm.a", to="vllm.b")], broken=["LoRA"])
    machine.catalogue.append(Entry("a-moved", shim))
    facts = ascend_compat.status()
    assert isinstance(facts, ascend_compat.Status)
    assert (facts.vllm.release, facts.plugin.written_for, facts.shims) == ("0.16.0", "0.14.1", ("a-moved",))
    assert "LoRA" in facts.broken
    assert machine.report()["shims"] == ["a-moved"]
    assert "Still broken   LoRA" in machine.run()[1]


def test_missing_packages_keep_their_keys(machine):
    report = machine.report()
    assert report["status"] == "broken-install"
    assert all(report["vllm"][key] is None for key in ("version", "release", "commit", "path"))
    assert all(report["plugin"][key] is None for key in ("version", "written_for", "path"))


def test_a_missing_package_is_matched_to_the_one_that_is_there(machine):
    machine.install("0.14.1", None)
    fix = machine.problem("not-installed")["fix"]
    assert "pip install vllm-ascend==0.14.0rc1 " in fix and "VLLM_TARGET_DEVICE" not in fix


def test_an_unsupported_pair_gets_vllm_first_and_then_the_plugins_pins(machine):
    machine.install("0.16.0", "0.13.0")
    machine.catalogue.append(Entry("gone", Shim(since="0.16.0", unsupported="the runner is gone")))
    problem = machine.problem("unsupported-pair")
    assert "the runner is gone" in problem["message"]
    assert "vllm-ascend 0.16.0rc1 on vLLM 0.16.0" in problem["message"]
    first, second, *_ = (line for line in problem["fix"].splitlines() if "pip install" in line)
    assert first.startswith("VLLM_TARGET_DEVICE=empty ") and first.endswith("vllm==0.13.0")
    assert "install torch==2.8.0 " in second


def test_a_checkout_of_main_is_known_by_its_pins_not_its_number(machine):
    machine.install("0.23.0", "0.19.1rc2.dev900+gabcdef123")
    machine.write(machine.site / ".github/vllm-release-tag.commit", "v0.26.0\n")
    machine.write(machine.site / ".github/vllm-main-verified.commit", f"{PIN}\n")
    assert machine.problem("not-pinned")["fix"].endswith("vllm==0.26.0")
    assert f"vllm@{PIN}" in machine.run()[1]


def test_markdown_keeps_the_users_text_as_text(machine, monkeypatch):
    machine.install("0.13.0", "0.13.0")
    monkeypatch.setenv("VLLM_PLUGINS", "<b>|```")
    code, out = machine.run("--format", "markdown")
    assert code == 1
    assert r"\<b\>\|\`\`\`" in out
    assert "\n````sh\nexport VLLM_PLUGINS='<b>|```,ascend,ascend_kv_connector'\n````" in out
