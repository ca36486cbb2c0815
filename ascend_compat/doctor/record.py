"""What each release asks for and offers, from the first plugin on. `tools/stacks.py` writes it."""

from __future__ import annotations

import difflib
import functools
import json
import re
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path
from typing import Any, Literal, NamedTuple

from packaging.version import Version

from ascend_compat.command.spans import within
from ascend_compat.resolve.identify import Install, parse
from ascend_compat.resolve.matrix import load_matrix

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
    others: Mapping[str, str]
    """The specifier for each further package that it sets a bound on."""
    quantisation: Mapping[str, str]
    """Each method that it serves, with the chips that can, between spaces. `*` stands for all."""
    models: Mapping[str, Mapping[str, str]]
    """Its table of supported models: for each status, the architectures that have it, by chip."""


class Vllm(NamedTuple):
    python: str
    requires: Mapping[str, str]
    takes_its_label: bool
    """Whether a build can be told its version, and so need not call itself `+empty`."""
    others: Mapping[str, str]
    """The specifier for each package that is among some plugin's `others`."""
    has_rust: bool
    """Whether it has a frontend in Rust, which a build leaves out unless it finds a Rust compiler."""


class ReleaseRecord:
    def __init__(self, text: bytes) -> None:
        self._data = json.loads(text)
        # The file has these only for the releases that are older than the matrix.
        stated: dict[str, dict[str, Any]] = {
            name: {"vllm": each.vllm, "python": each.python, "cann": each.cann}
            for name, each in load_matrix().plugins.items()
        }
        rows = self._data["plugins"].items()
        self.plugins = {name: Plugin(name, **row, **stated.get(name, {})) for name, row in rows}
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
def load_record() -> ReleaseRecord:
    return ReleaseRecord(FILE.read_bytes())


def lacks(kind: Kind, name: str, vllm: str | None) -> str:
    """When the name came or went, as seen from one release."""
    record = load_record()
    having, title = record.having(kind, name), re.sub(r"(\w+):(.*)", r"\1 parser \2", name)
    if not having:
        alike = difflib.get_close_matches(name, record.names(kind), 1, 0.85)
        hint = " Check the spelling, or whether another package adds it." if kind == "flags" else ""
        if alike:
            hint = f" Did you mean {alike[0].rpartition(':')[2]}?"
        return f"No vLLM from {next(iter(record.vllm))} to {[*record.vllm][-1]} has {title}.{hint}"
    if not vllm:
        end = "on" if having[-1] == [*record.vllm][-1] else f"to {having[-1]}"
        return f"vLLM has {title} from {having[0]} {end}."
    later = [each for each in having if Version(each) > Version(vllm)]
    when = f"it arrives in {later[0]}" if later else f"the last release with it is {having[-1]}"
    return f"vLLM {vllm} has no {title}: {when}."


def series(version: str) -> tuple[int, ...]:
    """Of CANN too, whose numbers are no versions of Python's: `8.3.RC2`."""
    return tuple(map(int, re.findall(r"\d+", version)[:2]))
