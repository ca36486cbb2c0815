"""The commands that install a pair, whole and in order."""

from __future__ import annotations

import shlex
import sys
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from packaging.specifiers import SpecifierSet
from packaging.version import Version

from ascend_compat.declare.subjects import WHEEL_CHIP
from ascend_compat.doctor import cann
from ascend_compat.doctor.record import CPU_TORCH, Plugin, load_record, series
from ascend_compat.resolve.identify import Install
from ascend_compat.resolve.matrix import Matrix
from ascend_compat.support.assessment import nearest_working
from ascend_compat.verify.stack import torchvision_for

PIP = f"{shlex.quote(sys.executable)} -m pip"
_GITHUB = "git+https://github.com/vllm-project"
_PYTHONS = [f"3.{minor}" for minor in range(10, 14)]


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


@dataclass(frozen=True)
class Choice:
    """A pair that works. `vllm` is a release or a commit."""

    plugin: str
    vllm: str
    commands: tuple[str, ...]

    def __str__(self) -> str:
        return f"vllm-ascend {self.plugin} on vLLM {self.vllm}"

    @property
    def script(self) -> str:
        return "\n".join(self.commands)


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
    return f"VLLM_TARGET_DEVICE=empty {pip} install {index} {shlex.quote(f'{_GITHUB}/vllm@{ref}')}"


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
    again = (
        [] if rule is None or host.chip == "310P" else [install(host.pip, [f"triton-ascend{rule}"], plugin)]
    )
    return [f"{host.pip} uninstall -y triton triton-ascend", *again]


def install_pair(plugin: str, vllm: str, host: Host) -> Choice:
    """vLLM first and the plugin after it, even if it stays, so that the plugin's pins are those that hold."""
    row, lines = load_record().plugins[plugin], list[str]()
    if host.python and host.python not in pythons(row, vllm):
        newest = [*pythons(row, vllm).filter(_PYTHONS)][-1]
        lines.append(f"python{newest} -m venv ascend && source ascend/bin/activate")
        host = replace(host, pip=Host.pip, plugin=None, vllm=None)
    lines += [install_vllm(vllm, host.pip)] * (vllm != host.vllm)
    lines += [*_install_plugin(row, host), *restore_triton(row, row.requires.get("triton-ascend"), host)]
    return Choice(plugin, vllm, (*_remarks(row, vllm, host), *lines))


def pythons(plugin: Plugin, vllm: str) -> SpecifierSet:
    theirs = load_record().vllm.get(vllm)
    return SpecifierSet(plugin.python, prereleases=True) & (theirs.python if theirs else "")


def _install_plugin(plugin: Plugin, host: Host) -> Iterator[str]:
    torch = [name + rule for name, rule in torch_pins(plugin.requires).items() if name != "torchaudio"]
    if host.chip in (None, WHEEL_CHIP) or host.plugin == plugin.version or host.chip not in plugin.chips:
        yield from [cann.source()] * (not plugin.wheel and host.plugin != plugin.version)
        yield install(host.pip, [f"vllm-ascend=={plugin.version}", *torch], plugin)
        return
    yield cann.source()
    yield f"{host.pip} uninstall -y vllm-ascend"  # or pip keeps a build of the same version
    soc = plugin.chips[host.chip]["soc"]
    source = install(host.pip, [f"{_GITHUB}/vllm-ascend@v{plugin.version}", *torch], plugin)
    yield f"SOC_VERSION={soc} {source}" if soc else source


def _remarks(plugin: Plugin, vllm: str, host: Host) -> Iterator[str]:
    if host.cann and series(host.cann) != series(plugin.cann):
        yield (
            f"# It needs CANN {plugin.cann}, where this machine has {host.cann}, and may need another driver:"
        )
        yield f"# {cann.DOWNLOAD}"
    elif not host.cann and host.plugin != plugin.version:
        yield f"# It needs the NPU driver, and CANN {plugin.cann} with NNAL: {cann.DOWNLOAD}"
    if vllm == plugin.vllm and (chip := plugin.chips.get(host.chip or WHEEL_CHIP)):
        image = f"quay.io/ascend/vllm-ascend:v{plugin.version}{chip['image']}"
        yield f"# For the {host.chip or WHEEL_CHIP}. The other way is the image, which has CANN: {image}"


def install_checkout(package: str, checkout: Path | str, pip: str = PIP) -> str:
    if package == "vllm":
        return (
            f"VLLM_TARGET_DEVICE=empty {pip} install --extra-index-url {CPU_TORCH} -e "
            f"{shlex.quote(str(checkout))}"
        )
    return install(pip, ["-e", str(checkout)], load_record().newest_plugin)


def choices(vllm: Install | None, plugin: Install | None, matrix: Matrix, host: Host) -> list[Choice]:
    """The working pairs nearest to what is there."""
    record, found = load_record(), []
    own, release = record.plugin_of(plugin), record.vllm_of(vllm)
    if plugin and own and not plugin.fork_of:
        found = [install_pair(own.version, own.vllm, host)]
    elif plugin:  # no release can be installed in its place, so only vLLM changes
        pins = filter(None, (plugin.written_for, plugin.pin))
        found = [Choice(str(plugin), pin, (install_vllm(pin, host.pip),)) for pin in pins]
    others = [native] if (native := plugin_for(release)) else []
    if vllm and plugin and vllm.release and not native:
        others = [name for name, each in nearest_working(vllm, plugin, matrix) if each == release]
    mine = own.version if own else str(plugin)
    found += [
        install_pair(name, str(release), host) for name in others if name != mine and name in record.plugins
    ]
    return found or [install_pair(record.default_plugin.version, record.default_plugin.vllm, host)]


def plugin_for(vllm: str | None) -> str | None:
    """The last plugin release that was written for a vLLM release."""
    return next((name for name, row in reversed(load_record().plugins.items()) if row.vllm == vllm), None)
