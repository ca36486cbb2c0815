"""The commands that install a pair."""

from __future__ import annotations

import shlex
import sys
from dataclasses import dataclass
from pathlib import Path

from packaging.version import Version

from ascend_compat.resolve.identify import Install
from ascend_compat.resolve.matrix import Matrix
from ascend_compat.resolve.status import nearest_working

PIP = f"{shlex.quote(sys.executable)} -m pip"


@dataclass(frozen=True)
class Choice:
    """A pair that works. `vllm` is a release or a commit."""

    plugin: str
    vllm: str
    commands: tuple[str, ...]

    def __str__(self) -> str:
        return f"vllm-ascend {self.plugin} on vLLM {self.vllm}"


def install_vllm(release_or_commit: str, pip: str = PIP) -> str:
    """Built for no device, vLLM pins no torch. pip rejects the sdist built so, for its `+empty` label."""
    ref = f"v{release_or_commit}" if "." in release_or_commit else release_or_commit
    url = shlex.quote(f"git+https://github.com/vllm-project/vllm@{ref}")
    return f"VLLM_TARGET_DEVICE=empty {pip} install {url}"


def install_plugin(release: str, pip: str = PIP) -> str:
    return f"{pip} install vllm-ascend=={release}"


def install_pair(plugin: str, vllm: str, pip: str = PIP) -> Choice:
    """vLLM first and the plugin last, so that the plugin's torch is the one that stays."""
    return Choice(plugin, vllm, (install_vllm(vllm, pip), install_plugin(plugin, pip)))


def install_checkout(package: str, checkout: Path | str) -> str:
    target = "VLLM_TARGET_DEVICE=empty " if package == "vllm" else ""
    return f"{target}{PIP} install -e {shlex.quote(str(checkout))}"


def choices(vllm: Install | None, plugin: Install | None, matrix: Matrix, pip: str = PIP) -> list[Choice]:
    """The working pairs nearest to what is there."""
    found = []
    if plugin and not plugin.release:  # no release can be installed in its place, so only vLLM changes
        pins = filter(None, (plugin.written_for, plugin.pin))
        found = [Choice(str(plugin), pin, (install_vllm(pin, pip),)) for pin in pins]
    elif plugin and plugin.written_for:
        found = [install_pair(str(plugin), plugin.written_for, pip)]
    if vllm and plugin:
        others = [name for name, release in nearest_working(vllm, plugin, matrix) if release == vllm.release]
    else:
        others = [native] if vllm and (native := plugin_for(vllm.release, matrix)) else []
    found += [Choice(name, str(vllm), (install_plugin(name, pip),)) for name in others if name != str(plugin)]
    if not found:
        newest = max(matrix.plugins, key=Version)
        found = [install_pair(newest, str(matrix.plugins[newest].vllm), pip)]
    return found


def plugin_for(vllm: str | None, matrix: Matrix) -> str | None:
    """The last plugin release that was written for a vLLM release."""
    return max((name for name, row in matrix.plugins.items() if row.vllm == vllm), key=Version, default=None)
