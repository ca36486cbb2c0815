"""Finds and loads the shims that other packages declare as entry points."""

from __future__ import annotations

import os
import sys
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from ascend_compat.errors import ShimError
from ascend_compat.resolve import loading
from ascend_compat.resolve.locate import find_top_level, module_file

GROUP = "ascend_compat.shims"


class Extension(NamedTuple):
    id: str
    module: str
    attribute: str

    @property
    def place(self) -> str:
        return self.module

    def load(self) -> loading.Entry:
        """Our run of the file borrows the module's name, unless the module is there and whole.

        Left in `sys.modules`, our run would never be bound in its parent. And the package's own import may be
        under way: its `from ascend_compat import Shim` starts the launch if vLLM was imported first.
        """
        file = _source_of(self.module)
        if not file:
            raise ShimError(
                f"entry point {self.id} in {GROUP}: no module {self.module}. Reinstall its package."
            )
        with loading.lock:
            theirs = sys.modules.get(self.module)
            if theirs and getattr(theirs.__spec__, "_initializing", False):
                del sys.modules[self.module]
            try:
                return replace(loading.load_entry(self.id, self.module, file, self.attribute), built_in=False)
            finally:
                if theirs:
                    sys.modules[self.module] = theirs
                else:
                    sys.modules.pop(self.module, None)


def declared() -> list[Extension]:
    # importlib.metadata would parse every package's entry points, at the cost of a whole launch.
    if not any(map(_mentions_group, sys.path)):
        return []
    from importlib.metadata import entry_points

    points = entry_points(group=GROUP)
    return sorted(
        Extension(point.name.replace("_", "-"), point.module, point.attr or "SHIM") for point in points
    )


def _mentions_group(folder: str) -> bool:
    try:
        names = os.listdir(folder or ".")
    except OSError:  # missing, an archive or unreadable
        return False
    for file in (os.path.join(folder, name, "entry_points.txt") for name in names if name.endswith("-info")):
        if os.access(file, os.R_OK):
            with open(file, "rb", buffering=0) as points:
                if f"[{GROUP}]".encode() in points.read():
                    return True
    return False


def _source_of(module: str) -> Path | None:
    top = find_top_level(module.partition(".")[0])
    if top and top.submodule_search_locations:  # a namespace package has several
        files = (module_file(Path(folder), module) for folder in top.submodule_search_locations)
        return next(filter(None, files), None)
    return Path(top.origin) if top and top.origin and top.name == module else None
