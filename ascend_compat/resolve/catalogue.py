"""Loads the shims: this package's own, and those that other packages declare as entry points."""

from __future__ import annotations

import contextlib
import hashlib
import importlib.util
import os
import sys
import traceback
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from types import ModuleType

from ascend_compat.declare.actions import Gate
from ascend_compat.declare.shim import Shim
from ascend_compat.errors import ShimError
from ascend_compat.resolve.locate import data_path, find_top_level, module_file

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
        execute(GROUP, folder / "__init__.py")
    entries = [
        load_entry(shim_id(name[:-3]), f"{GROUP}.{release.name}.{name[:-3]}", release / name)
        for release in sorted(folder.glob("v*/"), key=lambda release: release.name.zfill(8))
        if release.is_dir()
        for name in sorted(os.listdir(release))
        if name.endswith(".py") and name[0] not in "_."
    ]
    entries += _entry_points()
    seen: dict[str, Entry] = {}
    for entry in entries:
        if (first := seen.setdefault(entry.id, entry)) is not entry:
            raise ShimError(f"{entry.file}: the id {entry.id} is taken by {first.file}. Rename one of them.")
    return entries


def load_entry(id: str, module_name: str, file: Path, attribute: str = "SHIM") -> Entry:
    try:
        module = sys.modules.get(module_name) or execute(module_name, file)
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


def fingerprint(entries: Iterable[Entry]) -> str:
    """A digest of the shims as they are on disk."""
    digest = hashlib.sha256()
    for entry in entries:
        gates = [action.believes for action in entry.shim.actions if isinstance(action, Gate)]
        digest.update(f"{entry.id} {gates}".encode() + (entry.file.read_bytes() if entry.file else b""))
    for helper in sorted(data_path("shims").glob("v*/_*.py")):  # code that shims share
        digest.update(helper.read_bytes())
    return digest.hexdigest()[:16]


def execute(name: str, file: Path) -> ModuleType:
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
    for name, module, attribute in _declared():
        file = _source_of(module)
        if not file:
            raise ShimError(f"entry point {name} in {GROUP}: no module {module}. Reinstall its package.")
        before = set(sys.modules)
        with _borrowed(module):
            entry = load_entry(shim_id(name), module, file, attribute or "SHIM")
        # At launch this would run parts of vLLM ahead of its own __init__, and without shims.
        if early := sorted(
            new for new in set(sys.modules) - before if new.startswith(("vllm.", "vllm_ascend."))
        ):
            raise ShimError(
                f"{file}: it imports {early[0]} while it loads. Move that import into a function."
            )
        yield entry


def _source_of(module: str) -> Path | None:
    top = find_top_level(module.partition(".")[0])
    if top and top.submodule_search_locations:  # a namespace package has several
        files = (module_file(Path(folder), module) for folder in top.submodule_search_locations)
        return next(filter(None, files), None)
    return Path(top.origin) if top and top.origin and top.name == module else None


@contextlib.contextmanager
def _borrowed(name: str) -> Iterator[None]:
    """Lend another package's module name to our own run of its file, unless the module is there and whole.

    Left in `sys.modules`, our run would never be bound in its parent. And the package's own import may be
    under way: its `from ascend_compat import Shim` starts the launch if vLLM was imported first.
    """
    theirs = sys.modules.get(name)
    if theirs and getattr(theirs.__spec__, "_initializing", False):
        del sys.modules[name]
    try:
        yield
    finally:
        sys.modules.pop(name, None)
        if theirs:
            sys.modules[name] = theirs


def _declared() -> list[tuple[str, str, str | None]]:
    """The group's entry points. importlib.metadata parses every package's, so ask only if there are any."""
    for folder in sys.path:
        try:
            infos = [info for info in os.listdir(folder or ".") if info.endswith((".dist-info", ".egg-info"))]
        except OSError:  # missing, an archive or unreadable
            continue
        if any(_has_group(os.path.join(folder, info, "entry_points.txt")) for info in infos):
            from importlib.metadata import entry_points

            points = sorted(entry_points(group=GROUP), key=lambda point: (point.name, point.value))
            return [(point.name, point.module, point.attr) for point in points]
    return []


def _has_group(file: str) -> bool:
    try:
        with open(file, "rb", buffering=0) as points:
            return f"[{GROUP}]".encode() in points.read()
    except OSError:
        return False
