"""Decides which vLLM or vllm-ascend a tree is. The code decides; labels are hints."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from packaging.version import InvalidVersion, Version

from ascend_compat.resolve import evidence
from ascend_compat.resolve.matrix import Matrix, Release, load_matrix

_FORK = 0.75  # a release's branch keeps over 0.8 of its files, and releases for two vLLMs share under 0.65


@dataclass(frozen=True)
class Install:
    """One copy of vLLM or of the plugin."""

    path: Path
    version: str  # as it labels itself
    release: str | None  # the known release that it is, or is an edited copy of
    commit: str | None
    exact: bool  # whether its code is that release's, unedited
    known_by: str  # the evidence for `release`, or else for `commit` and `version`
    written_for: str | None = None  # for the plugin: its vLLM release
    pin: str | None = None  # for the plugin: its commit on vLLM main
    fork_of: str | None = None  # for a plugin that is no release: the one whose code it mostly has
    code: str = ""  # see evidence.fingerprint

    @property
    def key(self) -> str | None:
        """What results call it: a release's number, or else `g` and the start of its commit."""
        return self.release if self.exact else self.commit and f"g{self.commit[:9]}"

    def __str__(self) -> str:
        return self.release or self.version


def parse(version: str | None) -> Version | None:
    try:
        return Version(version or "")
    except InvalidVersion:
        return None


def identify(package_dir: Path, matrix: Matrix | None = None) -> Install:
    """Identify the package folder `vllm` or `vllm_ascend`."""
    matrix = matrix or load_matrix()
    if package_dir.name == "vllm":
        return _identify(package_dir, matrix.vllm)
    plugin = _identify(package_dir, matrix.plugins)
    tag, pin = evidence.pin_files(package_dir.resolve())
    if plugin.release:  # main may move its pin and change no code
        release = matrix.plugins[plugin.release]
        return replace(plugin, written_for=release.vllm, pin=pin or release.pin)
    plugin = replace(plugin, pin=pin, fork_of=_fork_of(package_dir, pin, matrix))
    return replace(plugin, written_for=tag if parse(tag) else _written_for(plugin, matrix))


def _identify(package_dir: Path, releases: Mapping[str, Release]) -> Install:
    built, built_from = evidence.build_labels(package_dir)
    version = built or evidence.metadata_version(package_dir) or "dev"
    head = evidence.git_head(package_dir.resolve().parent)
    commit = head or evidence.commit_in(version) or built_from
    source = "git HEAD" if head else "_version.py" if built else "metadata"

    parsed = parse(version)
    labelled = [
        name
        for name, release in releases.items()
        if (
            any(evidence.same_commit(commit, known) for known in release.commits)
            if commit
            else parsed and parsed.public == name
        )
    ]
    code = evidence.fingerprint(package_dir)
    same_code = [name for name, release in releases.items() if code in release.code]
    if same_code:
        release = next((name for name in same_code if name in labelled), same_code[-1])
        known_by = source if release in labelled else "code"
        return Install(package_dir, version, release, commit, True, known_by, code=code)
    return Install(package_dir, version, labelled[0] if labelled else None, commit, False, source, code=code)


def _fork_of(package_dir: Path, pin: str | None, matrix: Matrix) -> str | None:
    """A release's branch keeps its pin. A tree that has moved it is a commit of main, however alike."""
    own = evidence.sketch(package_dir)
    alike = {
        name: evidence.likeness(own, release.sketch or "")
        for name, release in matrix.plugins.items()
        if not (pin and release.pin) or evidence.same_commit(pin, release.pin)
    }
    return max(
        (name for name in reversed(alike) if alike[name] >= _FORK), key=alike.__getitem__, default=None
    )


def _written_for(plugin: Install, matrix: Matrix) -> str | None:
    """The vLLM of a plugin without pin files: from its code, its gates or, lacking any, its number."""
    if plugin.fork_of:
        return matrix.plugins[plugin.fork_of].vllm
    if gated := evidence.gated_releases(plugin.path):
        return max(gated, key=Version)
    version = None if plugin.pin else parse(plugin.version)  # with only a pin, it is for no release
    earlier = [name for name in matrix.plugins if version and Version(name) <= version]
    return matrix.plugins[max(earlier, key=Version)].vllm if earlier else None
