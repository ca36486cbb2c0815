"""Runs the file of a shim or a feature."""

from __future__ import annotations

import functools
import importlib.util
import sys
import threading
from dataclasses import dataclass
from pathlib import Path
from types import ModuleType

from ascend_compat.declare.shim import Shim
from ascend_compat.errors import ShimError

#: A file is in sys.modules while it runs, as dataclasses need. No other thread may take it from there.
lock = threading.RLock()
_running: list[Path] = []


@dataclass(eq=False)
class Entry:
    """A shim, with its id and where it came from."""

    id: str
    shim: Shim
    file: Path | None = None
    summary: str = ""
    built_in: bool = True
    """False for a shim that another package or the user brings."""
    local: bool = False
    """True for a shim from the folder that ASCEND_COMPAT_SHIMS names."""

    @functools.cached_property
    def source(self) -> bytes:
        return self.file.read_bytes() if self.file else b""


def release_of_folder(name: str) -> list[int]:
    """Return [0, 16, 0] for `v0_16_0`."""
    return [int(part) for part in name[1:].split("_") if part.isdigit()]


def refuse_reentry() -> None:
    """A shim that imports vLLM starts a launch, which comes back here for the shims."""
    with lock:
        if _running:
            raise ShimError("it imports vLLM while it loads. Move that import into a function.")


def load_entry(id: str, module_name: str, file: Path, attribute: str = "SHIM") -> Entry:
    """Raises ShimError, with the file and line, for whatever is wrong with it."""
    with lock:
        _running.append(file)
        try:
            module = sys.modules.get(module_name) or execute(module_name, file)
        except Exception as error:  # a shim module is its author's code, and may raise anything
            raise ShimError(_describe(error, file)) from None
        finally:
            _running.clear()
    shim = getattr(module, attribute, None)
    if not isinstance(shim, Shim):
        raise ShimError(f"{file}: {attribute}: expected a Shim, got {shim!r}")
    return Entry(id, shim, file, (module.__doc__ or "").strip().partition("\n")[0])


def _describe(error: Exception, file: Path) -> str:
    import traceback

    frames = traceback.extract_tb(error.__traceback__)
    lines = [frame.lineno for frame in frames if frame.filename == str(file)]
    cause = error if isinstance(error, ShimError) else f"{type(error).__name__}: {error}"
    return f"{file}{f':{lines[-1]}' if lines else ''}: {cause}"


def execute(name: str, file: Path) -> ModuleType:
    """Run one file as a module without importing the packages above it, which may import vLLM."""
    spec = importlib.util.spec_from_file_location(name, file)
    assert spec and spec.loader
    with lock:
        module = sys.modules[name] = importlib.util.module_from_spec(spec)
        try:
            spec.loader.exec_module(module)
        except BaseException:
            del sys.modules[name]
            raise
    return module
