"""Every name that any release of vLLM or the plugin has had. `tools/build_index.py` writes the file.

The file is text: a line of releases for each package, then a `#module` line and its rows for each module.
A row is `name, releases, kind, detail`, with tabs between. It is searched as it is, since parsing it all
would take ten times the memory.
"""

from __future__ import annotations

import functools
import lzma
import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from ascend_compat.errors import CompatError

FILE = Path(__file__).with_name("names.txt.xz")


class Row(NamedTuple):
    """One form that a name has had. The name of a module's own row is empty."""

    module: str
    name: str  # `name` or `Class.member`
    releases: int  # a bit for each release of its package, the oldest lowest
    kind: str  # module, import, class, def, abstract, field (annotated in a class) or value
    detail: str  # an import's `module:name`, a class's bases, a function's parameters, "=" for a default

    @property
    def symbol(self) -> str:
        return f"{self.module}.{self.name}" if self.name else self.module

    @property
    def package(self) -> str:
        return self.module.partition(".")[0]


def write(releases: Mapping[str, Sequence[str]], rows: Sequence[Row]) -> bytes:
    """A higher preset has a larger dictionary, which reading must hold too."""
    lines = [" ".join([package, *names]) for package, names in releases.items()]
    module = None
    for row in sorted(rows):
        if row.module != module:
            lines.append(f"#{(module := row.module)}")
        runs = re.finditer("1+", f"{row.releases:b}"[::-1])
        last = len(releases[row.package])
        spans = ",".join(f"{run.start()}-{run.end() if run.end() < last else ''}" for run in runs)
        lines.append("\t".join([row.name, spans, row.kind, row.detail]))
    return lzma.compress("\n".join([*lines, "#"]).encode(), preset=3 | lzma.PRESET_EXTREME)


class Index:
    def __init__(self, packed: bytes) -> None:
        self._text = lzma.decompress(packed)
        heads = map(str.split, self._text[: self._text.index(b"\n#")].decode().splitlines())
        self.releases = {package: names for package, *names in heads}
        self._spans = {found[1].decode(): found.end() for found in re.finditer(rb"\n#([\w.]+)", self._text)}
        self._modules: dict[str, list[Row]] = {}

    def every(self, package: str) -> int:
        return (1 << len(self.releases[package])) - 1

    def bit(self, package: str, release: str | None) -> int:
        """0 for a release that is not in the index."""
        return 1 << self.releases[package].index(release) if release in self.releases[package] else 0

    def names(self, package: str, releases: int) -> list[str]:
        return [name for place, name in enumerate(self.releases[package]) if releases >> place & 1]

    def modules_under(self, package: str) -> list[str]:
        return [module for module in self._spans if module.startswith(f"{package}.")]

    def module(self, module: str) -> list[Row]:
        if module not in self._modules:
            start = self._spans.get(module, 0)
            lines = self._text[start + 1 : self._text.index(b"\n#", start)].split(b"\n") if start else []
            self._modules[module] = [self._row(module, line) for line in lines]
        return self._modules[module]

    def rows(self, module: str, name: str = "") -> list[Row]:
        return [row for row in self.module(module) if row.name == name]

    def named(self, name: str) -> list[Row]:
        """The definitions of `name` or `Class.member`, in any module."""
        return [row for row in self._search(f"\n{name}\t") if row.kind != "import"]

    def members(self, member: str) -> list[Row]:
        """The members of this name, in any class."""
        return [row for row in self._search(f".{member}\t") if row.name.endswith(f".{member}")]

    def imports(self, module: str, name: str) -> list[Row]:
        """The imports of a name at a module's top. With no name, of anything in or under the module."""
        needles = [f"{module}:{name}\n"] if name else [f"{module}:", f"{module}."]
        return [row for needle in needles for row in self._search(f"\timport\t{needle}")]

    def _search(self, needle: str) -> Iterator[Row]:
        text = self._text
        for found in re.finditer(re.escape(needle.encode()), text):
            start, head = (
                text.rindex(b"\n", 0, found.start() + 1) + 1,
                text.rindex(b"\n#", 0, found.start() + 1),
            )
            module = text[head + 2 : text.index(b"\n", head + 1)].decode()
            yield self._row(module, text[start : text.index(b"\n", start)])

    def _row(self, module: str, line: bytes) -> Row:
        name, spans, kind, detail = line.decode().split("\t")
        last = len(self.releases[module.partition(".")[0]])
        bounds = (span.split("-") for span in spans.split(","))
        return Row(
            module,
            name,
            sum((1 << int(end or last)) - (1 << int(start)) for start, end in bounds),
            kind,
            detail,
        )


@functools.cache
def load_index() -> Index:
    try:
        return Index(FILE.read_bytes())
    except (OSError, lzma.LZMAError) as error:
        raise CompatError(f"{FILE}: {error}. Reinstall ascend-compat.") from None
