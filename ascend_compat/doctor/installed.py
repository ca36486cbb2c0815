"""The rest of what a Python has installed, read from metadata, and what vLLM and the plugin ask of it."""

from __future__ import annotations

import contextlib
import platform
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from packaging.requirements import InvalidRequirement, Requirement
from packaging.utils import canonicalize_name
from packaging.version import Version

from ascend_compat.doctor import chips
from ascend_compat.doctor.commands import PIP, Host
from ascend_compat.doctor.record import Plugin, load_record
from ascend_compat.resolve import cann
from ascend_compat.resolve.chips import of_build
from ascend_compat.resolve.distributions import Distribution
from ascend_compat.resolve.identify import Install, parse


@dataclass(frozen=True)
class Installed:
    host: Host = field(default_factory=Host)
    plugin: Plugin | None = None
    vllm: str | None = None
    """This and `plugin`: the releases in the record, edited or not."""
    distributions: Mapping[str, Distribution] = field(default_factory=dict)

    def version(self, name: str) -> Version | None:
        return parse(self.distributions[name].version) if name in self.distributions else None

    @property
    def is_stand_in(self) -> bool:
        """The CPU stand-in for torch-npu is numbered 0."""
        npu = self.version("torch-npu")
        return bool(npu and not npu.major)

    @cached_property
    def plugin_requires(self) -> dict[str, str]:
        return self._requires(
            "vllm-ascend", {**self.plugin.requires, **self.plugin.others} if self.plugin else {}
        )

    @cached_property
    def vllm_requires(self) -> dict[str, str]:
        row = load_record().vllm.get(self.vllm or "")
        return self._requires("vllm", {**row.requires, **row.others} if row else {})

    def _requires(self, name: str, recorded: Mapping[str, str]) -> dict[str, str]:
        """Its own metadata comes first: a checkout is in no record."""
        own = requirements(self.distributions[name]) if name in self.distributions else ()
        applying = (each for each in own if not each.marker or each.marker.evaluate({"extra": ""}))
        return {
            **recorded,
            **{canonicalize_name(each.name): str(each.specifier) for each in applying if each.specifier},
        }


def requirements(distribution: Distribution) -> Iterator[Requirement]:
    for line in (distribution.field("Name") and distribution.requires) or ():
        with contextlib.suppress(InvalidRequirement):  # old metadata may have what pip no longer takes
            yield Requirement(line)


def elsewhere(vllm: Install | None, plugin: Install | None) -> Installed:
    """Of another machine, only the releases are known."""
    row, release = load_record().plugin_of(plugin), load_record().vllm_of(vllm)
    return Installed(Host(plugin=row and row.version, vllm=release), row, release)


def here(vllm: Install | None, plugin: Install | None, folders: Sequence[str], chip: str | None) -> Installed:
    found: dict[str, Distribution] = {}
    for info in (info for folder in folders for info in sorted(Path(folder).glob("*.*-info"))):
        found.setdefault(canonicalize_name(info.stem.partition("-")[0]), Distribution(info))
    known, built_for = elsewhere(vllm, plugin), of_build(plugin.path) if plugin else None
    chip = chip or chips.of_machine() or built_for
    keeps = known.host.plugin if built_for in (None, chip) else None
    own = ((name, found[name].checkout) for name in ("vllm", "vllm-ascend") if name in found)
    host = Host(
        PIP,
        platform.python_version().rstrip("+"),
        cann.version(),
        chip,
        keeps,
        known.vllm,
        {name: found[name].version for name in ("triton", "triton-ascend") if name in found},
        {name: checkout for name, checkout in own if checkout},
        platform.machine(),
    )
    return Installed(host, known.plugin, known.vllm, found)
