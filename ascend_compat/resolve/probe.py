"""Answers probes from source text."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path

from ascend_compat.declare.probes import Has, Probe
from ascend_compat.declare.target import Target
from ascend_compat.resolve.locate import module_file, read_text
from ascend_compat.resolve.statements import source_of


def hold(probes: Iterable[Probe], package: str, package_dir: Path) -> bool:
    """Whether every probe about `package` holds for the tree at `package_dir`."""
    return all(_holds(probe, package_dir) for probe in probes if probe.package == package)


def _holds(probe: Probe, package_dir: Path) -> bool:
    file = module_file(package_dir, Target.parse(probe.target).module)
    return holds_on(probe, read_text(file) if file else None)


def holds_on(probe: Probe, module_text: str | None) -> bool:
    """`module_text` is None if the probe's module does not exist."""
    source = None if module_text is None else source_of(module_text, Target.parse(probe.target).parts)
    return (source is not None and probe.text in f"\n{source}") == isinstance(probe, Has)
