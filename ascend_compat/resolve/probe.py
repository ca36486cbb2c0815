"""Answers probes from source text. Parsing the same files would cost a hundred times as much at launch."""

from __future__ import annotations

import re
from collections.abc import Iterable
from pathlib import Path

from ascend_compat.declare.probes import Has, Probe
from ascend_compat.declare.target import Target
from ascend_compat.resolve.locate import module_file, read_text


def hold(probes: Iterable[Probe], package: str, package_dir: Path) -> bool:
    """Whether every probe about `package` holds for the tree at `package_dir`."""
    return all(_holds(probe, package_dir) for probe in probes if probe.package == package)


def _holds(probe: Probe, package_dir: Path) -> bool:
    file = module_file(package_dir, Target.parse(probe.target).module)
    return holds_on(probe, read_text(file) if file else None)


def holds_on(probe: Probe, module_text: str | None) -> bool:
    """`module_text` is None if the probe's module does not exist."""
    source = None if module_text is None else "\n" + module_text
    for depth, name in enumerate(Target.parse(probe.target).parts):
        source = source and _definition(source, name, "    " * depth)
    return (source is not None and probe.text in source) == isinstance(probe, Has)


def _definition(source: str, name: str, indent: str) -> str | None:
    """The text of every `def`, `class` or assignment of `name` at one indentation."""
    # The name is not part of the pattern, since compiling one takes longer than searching with it.
    start = rf"\n{indent}(?:(?:async def|def|class) (\w+)|(\w+) *[:=])"
    end = re.compile(rf"\n {{0,{len(indent)}}}[^\s#)\]}}]")
    blocks = []
    for match in (each for each in re.finditer(start, source) if name in each.groups()):
        stop = end.search(source, match.end())
        blocks.append(source[match.start() : stop.start() if stop else None])
    return "".join(blocks) or None
