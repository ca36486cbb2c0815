"""Answers probes from source text. Parsing the same files would cost a hundred times as much at launch."""

from __future__ import annotations

import re
from collections.abc import Iterable
from pathlib import Path

from ascend_compat.declare.probes import Has, Probe
from ascend_compat.resolve.locate import module_file, read_text


def hold(probes: Iterable[Probe], package: str, package_dir: Path) -> bool:
    """Whether every probe about `package` holds for the tree at `package_dir`."""
    return all(
        _found(probe, package_dir) == isinstance(probe, Has) for probe in probes if probe.package == package
    )


def _found(probe: Probe, package_dir: Path) -> bool:
    module, _, path = probe.target.partition(":")
    file = module_file(package_dir, module)
    if file is None:
        return False
    if not path and not probe.text:
        return True
    source: str | None = "\n" + read_text(file)
    for depth, name in enumerate(path.split(".") if path else ()):
        source = source and _definition(source, name, "    " * depth)
    return source is not None and probe.text in source


def _definition(source: str, name: str, indent: str) -> str | None:
    """The text of every `def`, `class` or assignment of `name` at one indentation."""
    start = rf"\n{indent}(?:(?:async def|def|class) {name}\b|{name} *[:=])"
    end = re.compile(rf"\n {{0,{len(indent)}}}[^\s#)\]}}]")
    blocks = []
    for match in re.finditer(start, source):
        stop = end.search(source, match.end())
        blocks.append(source[match.start() : stop.start() if stop else None])
    return "".join(blocks) or None
