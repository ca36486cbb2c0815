"""What each release asks for and offers, from the first plugin on. `tools/build_stacks.py` writes it."""

from __future__ import annotations

import functools
import json
import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import groupby
from pathlib import Path
from typing import Literal, NamedTuple

from packaging.version import Version

from ascend_compat.resolve.identify import Install, parse

FILE = Path(__file__).with_name("stacks.json")
CPU_TORCH = "https://download.pytorch.org/whl/cpu/"  # on x86, torch-npu requires a `+cpu` build
PACKAGES = ("torch", "torch-npu", "torchvision", "torchaudio", "triton-ascend", "transformers", "numpy")
COMPILED = ("vllm_ascend_C", "_cann_ops_custom/vendors")
Kind = Literal["architectures", "model_types", "flags", "parsers"]
KINDS: tuple[Kind, ...] = ("architectures", "model_types", "flags", "parsers")


class Plugin(NamedTuple):
    version: str
    vllm: str
    python: str
    cann: str
    requires: Mapping[str, str]
    """The specifier for each of `PACKAGES` that it names."""
    indexes: Sequence[str]
    chips: Mapping[str, Mapping[str, str | None]]
    """Each one's `image` suffix and `soc`, the value of SOC_VERSION that builds for it."""
    wheel: bool
    """False if pip has to build it."""
    compiled: Sequence[str]
    architectures: Sequence[str]


class Vllm(NamedTuple):
    python: str
    requires: Mapping[str, str]
    takes_its_label: bool
    """Whether a build can be told its version, and so need not call itself `+empty`."""


class Record:
    def __init__(self, text: bytes) -> None:
        self._data = json.loads(text)
        self.plugins = {name: Plugin(name, **row) for name, row in self._data["plugins"].items()}
        self.vllm = {name: Vllm(**row) for name, row in self._data["vllm"].items()}

    @property
    def newest_plugin(self) -> Plugin:
        return next(reversed(self.plugins.values()))

    @functools.cached_property
    def default_plugin(self) -> Plugin:
        """What pip would take: the newest that is no candidate."""
        finals = (name for name in self.plugins if not Version(name).is_prerelease)
        return self.plugins[max(finals, key=Version)]

    def names(self, kind: Kind) -> Collection[str]:
        table: dict[str, str] = self._data[kind]
        return table.keys()

    def having(self, kind: Kind, name: str) -> list[str]:
        """The releases of vLLM with this name, oldest first."""
        return within(self._data[kind].get(name, ""), self.vllm)

    def first_transformers(self, model_type: str) -> str | None:
        """The first that has it, or "0" if even the oldest that was read has."""
        first = self._data["transformers"].get(model_type, "").partition(" ")[0]
        return "0" if first == next(iter(self._data["transformers_read"])) else first or None

    def architectures_of(self, model_type: str) -> list[str]:
        """Those of vLLM that transformers lists for the type, or else that are named for it. Oldest first."""
        listed = self._data["transformers"].get(model_type, "").split()[1:]
        known, stem = self.names("architectures"), re.sub("[-_]", "", model_type.lower())
        named = (name for name in known if re.sub("_|For[A-Z].*", "", name).lower() == stem)
        found = [name for name in listed if name in known] or list(named)
        return sorted(found, key=lambda name: Version(self.having("architectures", name)[0]))

    def plugin_of(self, install: Install | None) -> Plugin | None:
        """Its release's row. The matrix knows no code from before 0.10, so there the label counts."""
        name = install and (install.release or install.fork_of or _label(install))
        return self.plugins.get(name or "")

    def vllm_of(self, install: Install | None) -> str | None:
        name = (install.release or _label(install)) if install else None
        return name if name in self.vllm else None


def _label(install: Install) -> str | None:
    version = parse(install.version)
    return version.public if version and version.release < (0, 10) else None


@functools.cache
def load_record() -> Record:
    return Record(FILE.read_bytes())


def spans(chosen: Collection[str], releases: Sequence[str]) -> str:
    """Such as `0.7.1-0.9.2 0.11.0-`: the last run reaches the newest release."""
    runs = (list(run) for inside, run in groupby(releases, chosen.__contains__) if inside)
    return " ".join(f"{run[0]}-{'' if run[-1] == releases[-1] else run[-1]}" for run in runs)


def within(spans: str, releases: Iterable[str]) -> list[str]:
    ordered, found = list(releases), []
    for first, _, last in (span.partition("-") for span in spans.split()):
        found += ordered[ordered.index(first) : ordered.index(last) + 1 if last else None]
    return found


def series(version: str) -> tuple[int, ...]:
    """Of CANN too, whose numbers are no versions of Python's: `8.3.RC2`."""
    return tuple(map(int, re.findall(r"\d+", version)[:2]))
