"""Loads the shims: this package's own, and those that other packages declare as entry points."""

from __future__ import annotations

import importlib.util
import os
import sys
import traceback
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from types import ModuleType

from ascend_compat.declare.shim import Shim
from ascend_compat.errors import ShimError
from ascend_compat.resolve.locate import data_path, find_package, module_file, read_text

GROUP = "ascend_compat.shims"


@dataclass(frozen=True)
class Entry:
    id: str
    shim: Shim
    file: Path | None = None
    summary: str = ""


def shim_id(name: str) -> str:
    return name.strip().replace("_", "-")


def load_catalogue() -> list[Entry]:
    """Every shim, oldest vLLM first. Later shims wrap earlier ones."""
    folder = data_path("shims")
    if GROUP not in sys.modules:  # in a checkout, the folder is beside the package
        _execute(GROUP, folder / "__init__.py")
    files = sorted(folder.glob("v*/[!_]*.py"), key=lambda file: (file.parent.name.zfill(8), file.name))
    entries = [
        load_entry(shim_id(file.stem), f"{GROUP}.{file.parent.name}.{file.stem}", file) for file in files
    ]
    entries += _entry_points()
    seen: dict[str, Entry] = {}
    for entry in entries:
        if (first := seen.setdefault(entry.id, entry)) is not entry:
            raise ShimError(f"{entry.file}: the id {entry.id} is taken by {first.file}. Rename one of them.")
    return entries


def load_entry(id: str, module_name: str, file: Path, attribute: str = "SHIM") -> Entry:
    try:
        module = sys.modules.get(module_name) or _execute(module_name, file)
    except Exception as error:  # a shim module is its author's code, and may raise anything
        lines = [
            frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == str(file)
        ]
        cause = error if isinstance(error, ShimError) else f"{type(error).__name__}: {error}"
        raise ShimError(f"{file}{f':{lines[-1]}' if lines else ''}: {cause}") from None
    shim = getattr(module, attribute, None)
    if not isinstance(shim, Shim):
        raise ShimError(f"{file}: {attribute}: expected a Shim, got {shim!r}")
    return Entry(id, shim, file, (module.__doc__ or "").strip().partition("\n")[0])


def _execute(name: str, file: Path) -> ModuleType:
    """Run one file as a module without importing the packages above it, which may import vLLM."""
    spec = importlib.util.spec_from_file_location(name, file)
    assert spec and spec.loader
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    try:
        spec.loader.exec_module(module)
    except BaseException:
        del sys.modules[name]
        raise
    return module


def _entry_points() -> Iterator[Entry]:
    for name, value in _declared().items():
        module, _, attribute = value.partition(":")
        package = find_package(module.partition(".")[0])
        file = package and (package if package.is_file() else module_file(package, module))
        if not file:
            raise ShimError(f"entry point {name} in {GROUP}: no module {module}. Reinstall its package.")
        yield load_entry(shim_id(name), module, file, attribute.strip() or "SHIM")


def _declared() -> dict[str, str]:
    """The group's entry points. importlib.metadata parses every package's, so ask only if there are any."""
    for folder in filter(os.path.isdir, sys.path):
        infos = [info for info in os.listdir(folder) if info.endswith((".dist-info", ".egg-info"))]
        if any(f"[{GROUP}]" in read_text(Path(folder, info, "entry_points.txt")) for info in infos):
            from importlib.metadata import entry_points

            return {point.name: point.value for point in sorted(entry_points(group=GROUP), key=str)}
    return {}
