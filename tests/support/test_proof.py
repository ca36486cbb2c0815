"""Which launches need a proof, the command that gives it, and what `verify` keeps of it."""

import shlex
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

import pytest

from ascend_compat.declare.subjects import Launch
from ascend_compat.matrix.keeping import Keeper, _anonymous
from ascend_compat.resolve import own_code
from ascend_compat.resolve.identify import identify
from ascend_compat.resolve.matrix import load_matrix
from ascend_compat.resolve.results import Record
from ascend_compat.support import messages
from ascend_compat.support.admit import admit
from ascend_compat.support.assessment import assess, assess_releases
from ascend_compat.verify.rehearsal.run import Rehearsed
from ascend_compat.verify.result import Result

LLAMA, OTHER = "LlamaForCausalLM", "OtherForCausalLM"
LOG = Path("the.log")
LOCAL_SHIM = (
    'from ascend_compat import Shim, Supply\nSHIM = Shim(since="0.36.0", actions=[Supply("vllm:x", 1)])'
)


class Install:
    """Two trees with a release's label and other code, as a fork has. So no recorded pass counts."""

    def __init__(self, folder, plugin="0.35.0rc1", vllm="0.36.0"):
        self.plugin, self.vllm = folder / "my fork/vllm_ascend", folder / "my fork/vllm"
        for tree, version in ((self.plugin, plugin), (self.vllm, vllm)):
            tree.mkdir(parents=True)
            (tree / "__init__.py").touch()
            (tree / "_version.py").write_text(f"__version__ = {version!r}")

    def pair(self):
        return assess(identify(self.vllm), identify(self.plugin))

    def keeper(self, chip=None):
        plugin, vllm = (SimpleNamespace(package_dir=tree) for tree in (self.plugin, self.vllm))
        return Keeper(
            SimpleNamespace(plugin=plugin, vllm=vllm, device="cpu", stack="a stack", chip=chip, machine=None)
        )

    def refused(self, *features, **more):
        return [each.subject.id for each in admit(self.pair().limitations, launch(*features, **more)).refused]


def launch(*features, architecture=LLAMA, chip="A2", **more):
    return Launch(["dense", *features], [architecture], chip=chip, features_complete=True, **more)


def scenario(name, result="same"):
    return Result(name, result == "same", None if result == "same" else "an error", LOG, 1.0, result=result)


def rehearsal(result="same", **more):
    found = vars(scenario("command", result)) | more
    return Rehearsed(**found, architecture=OTHER, features=("dense", "remaining-quantization"))


@pytest.fixture
def install(tmp_path, monkeypatch):
    monkeypatch.setenv("ASCEND_COMPAT_CACHE", str(tmp_path / "cache"))
    return Install(tmp_path)


def test_a_feature_the_architecture_and_the_chip_each_need_a_proof(install):
    assert install.refused("lora", chip="A3") == ["dense", "lora", "architecture", "chip-a3"]


@pytest.mark.parametrize("words", ["unproved", "all", "dense, LoRA, architecture, chip-a3"])
def test_the_operator_may_go_on_regardless(install, words):
    assert install.refused("lora", chip="A3", variables={"ASCEND_COMPAT_ALLOW": words}) == []


@pytest.mark.parametrize("releases", [("0.35.0rc1", "0.35.0"), ("0.18.0", "0.18.1")])
def test_a_pair_that_bridges_no_break_is_not_refused(releases):
    pair = assess_releases(*releases, load_matrix())
    assert admit(pair.limitations, launch("rfork", architecture=OTHER, chip="A3")).refused == []


def test_a_commit_of_main_gets_a_warning(tmp_path):
    pair = Install(tmp_path, vllm="0.36.1rc1.dev12+g0123abcde").pair()
    verdict = admit(pair.limitations, launch("lora", architecture=OTHER))
    assert not verdict.refused and "lora" in [each.subject.id for each in verdict.unproved]


def test_the_refusal_ends_with_one_command_for_all_and_quotes_the_users_words(install):
    words = ["vllm", "serve", "/my models/$(x)", "--additional-config", '{"a": "b\'c"}']
    wanted, pair = launch("lora", architecture=OTHER, chip="A3", command=words), install.pair()
    message = messages.refusal_for_want_of_proof(pair, admit(pair.limitations, wanted).refused, wanted)
    assert shlex.split(message.splitlines()[-1]) == [
        *("ascend-compat", "verify", "--plugin", str(install.plugin), "--vllm", str(install.vllm)),
        *("--chip", "A3", "--scenario", "dense", "--scenario", "lora", "--", *words),
    ]


def test_a_kept_pass_counts_until_our_code_changes(install, monkeypatch):
    keeper = install.keeper()
    assert keeper.scenario(scenario("dense"), None) and keeper.scenario(scenario("lora"), None)
    assert install.refused("lora") == []
    assert "chip-a3" in install.refused("lora", chip="A3")
    changed = own_code.digests() | {"features/lora.py": "edited"}
    monkeypatch.setattr(own_code, "digests", lambda: changed)
    assert install.refused("lora") == ["lora"]


def test_a_kept_failure_is_not_lifted_by_allowing_what_is_unproved(install):
    install.keeper().scenario(scenario("lora", "fails"), None)
    pair, wanted = install.pair(), launch("lora", variables={"ASCEND_COMPAT_ALLOW": "unproved"})
    assert "your own `verify` found: an error" in messages.refusal(
        pair, admit(pair.limitations, wanted).refused
    )
    install.keeper().scenario(scenario("lora"), None)
    assert install.refused("lora", variables=wanted.variables) == []


def test_a_kept_rehearsal_counts_for_its_own_architecture_and_chip(install):
    install.keeper().scenario(scenario("dense"), None)
    assert install.keeper().command(rehearsal())
    assert install.refused("remaining-quantization", architecture=OTHER) == []
    assert install.refused("remaining-quantization") == ["remaining-quantization"]
    assert "remaining-quantization" in install.refused(
        "remaining-quantization", architecture=OTHER, chip="A3"
    )


def test_a_crash_is_kept_only_if_another_pair_ran_the_same_command(install):
    assert not install.keeper().command(rehearsal("fails"))
    assert not install.keeper().scenario(scenario("lora", "unproved"), None)
    assert not install.keeper().file.exists()
    assert install.keeper().command(rehearsal("fails", try_instead="the native pair"))
    allowed = {"variables": {"ASCEND_COMPAT_ALLOW": "unproved"}, "architecture": OTHER}
    assert install.refused("remaining-quantization", **allowed) == [
        "otherforcausallm+chip-a2+remaining-quantization"
    ]


def test_a_secret_in_an_error_is_not_kept(install):
    keeper = install.keeper()
    keeper.command(
        rehearsal("fails", error="401 for --api-key sk-abcdef123456", try_instead="the native pair")
    )
    assert "abcdef123456" not in keeper.file.read_text()


def on_cards(install, chip="A2"):
    keeper = install.keeper(chip)
    keeper._env.machine, keeper._env.stack = f"{chip} cards, CANN 9.3.0", None
    return keeper


def test_a_cards_pass_counts_on_its_own_chip(install):
    assert on_cards(install, "A6").scenario(scenario("dense"), None)
    assert install.refused(chip="A6") == [] and "chip-a3" in install.refused(chip="A3")


def test_a_cards_fault_is_not_lifted_by_the_stand_in(install):
    wrong = replace(scenario("lora", "differs"), wrong_output=True)
    assert on_cards(install).scenario(wrong, None) and install.keeper().scenario(scenario("lora"), None)
    (fault,) = (each for each in install.pair().limitations if each.subject.id == "lora")
    assert fault.is_fault and "on A2 cards" in fault.evidence.text
    on_cards(install).scenario(scenario("lora"), None)
    assert "lora" not in install.refused("lora")


def test_an_exported_error_keeps_only_its_class():
    record = Record("fails", "RuntimeError: node-7 at 192.0.2.1 cannot read /data/secret-model")
    assert _anonymous(record).note == "RuntimeError"


def test_what_was_found_with_a_folder_of_shims_counts_only_with_those_shims(install, tmp_path, monkeypatch):
    install.keeper().scenario(replace(scenario("sampled", "differs"), wrong_output=True), None)
    shim = tmp_path / "mine" / "repair.py"
    shim.parent.mkdir()
    shim.write_text(LOCAL_SHIM)
    monkeypatch.setenv("ASCEND_COMPAT_SHIMS", str(shim.parent))
    assert install.pair().features["sampled"] == "differs"
    install.keeper().scenario(scenario("sampled"), None)
    assert install.pair().features["sampled"] == "same"
    shim.write_text(LOCAL_SHIM.replace("1", "2"))
    assert install.pair().features["sampled"] == "differs"
    monkeypatch.delenv("ASCEND_COMPAT_SHIMS")
    assert install.pair().features["sampled"] == "differs"
