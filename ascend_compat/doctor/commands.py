"""The commands that install one package of a stack."""

from __future__ import annotations

import shlex
import sys
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from packaging.specifiers import SpecifierSet
from packaging.version import Version

from ascend_compat.doctor.record import CPU_TORCH, Plugin, load_record
from ascend_compat.verify.stack import torchvision_for

PIP = f"{shlex.quote(sys.executable)} -m pip"
GITHUB = "git+https://github.com/vllm-project"


@dataclass(frozen=True)
class Host:
    """What a recipe starts from. What is None is absent or unknown."""

    pip: str = "python -m pip"
    python: str | None = None
    cann: str | None = None
    chip: str | None = None
    plugin: str | None = None
    """This and `vllm`: the release that is installed, and can stay."""
    vllm: str | None = None
    packages: Mapping[str, str] = field(default_factory=dict)
    """The versions of `triton` and `triton-ascend`, if they are installed."""
    checkouts: Mapping[str, Path] = field(default_factory=dict)
    """Where `vllm` and `vllm-ascend` are, if they are editable installs."""
    processor: str = "x86_64"


def install(pip: str, requirements: Iterable[str], plugin: Plugin | None = None) -> str:
    """With the indexes that the plugin's pins need: its guide's, or else the default release's."""
    indexes = (plugin or load_record().default_plugin).indexes
    words = [*requirements, *(word for index in indexes for word in ("--extra-index-url", index))]
    return f"{pip} install {shlex.join(words)}"


def install_vllm(release_or_commit: str, pip: str) -> str:
    """Built for no device, vLLM pins no torch. It then calls itself `+empty` unless it is told otherwise,
    and pip rejects an sdist that does."""
    row, index = load_record().vllm.get(release_or_commit), f"--extra-index-url {CPU_TORCH}"
    if row and row.takes_its_label:
        variables = f"VLLM_TARGET_DEVICE=empty VLLM_VERSION_OVERRIDE={release_or_commit}"
        return f"{variables} {pip} install {index} --no-binary vllm vllm=={release_or_commit}"
    ref = f"v{release_or_commit}" if "." in release_or_commit else release_or_commit
    return f"VLLM_TARGET_DEVICE=empty {pip} install {index} {shlex.quote(f'{GITHUB}/vllm@{ref}')}"


def version_in(rule: str) -> Version:
    return Version(next(iter(SpecifierSet(rule))).version)


def torch_pins(requires: Mapping[str, str]) -> dict[str, str]:
    """The versions that go with the torch-npu in a plugin's requirements, as specifiers."""
    exact = {name: rule for name, rule in requires.items() if rule.startswith("==")}
    torch = Version(version_in(requires["torch-npu"]).base_version)
    implied = {"torch": torch, "torch-npu": torch, "torchvision": torchvision_for(torch), "torchaudio": torch}
    return {name: exact.get(name, f"=={version}") for name, version in implied.items()}


def restore_triton(plugin: Plugin | None, rule: str | None, host: Host) -> list[str]:
    """Both write to `triton/`, and other packages bring `triton`. triton-ascend cannot compile for a 310P."""
    lines = [f"{host.pip} uninstall -y triton triton-ascend"]
    if rule is not None and host.chip != "310P":
        lines.append(install(host.pip, [f"triton-ascend{rule}"], plugin))
    return lines


def pythons(plugin: Plugin, vllm: str) -> SpecifierSet:
    theirs = load_record().vllm.get(vllm)
    return SpecifierSet(plugin.python, prereleases=True) & (theirs.python if theirs else "")


def install_checkout(package: str, checkout: Path | str, pip: str = PIP) -> str:
    if package == "vllm":
        return (
            f"VLLM_TARGET_DEVICE=empty {pip} install --extra-index-url {CPU_TORCH} -e "
            f"{shlex.quote(str(checkout))}"
        )
    return install(pip, ["-e", str(checkout)], load_record().newest_plugin)


def plugin_for(vllm: str | None) -> str | None:
    """The last plugin release that was written for a vLLM release."""
    return next((name for name, row in reversed(load_record().plugins.items()) if row.vllm == vllm), None)
