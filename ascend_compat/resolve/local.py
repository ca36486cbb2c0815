"""Finds and loads the shims in the folder that ASCEND_COMPAT_SHIMS names."""

from __future__ import annotations

import os
import zlib
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from ascend_compat.errors import CompatError
from ascend_compat.resolve import loading
from ascend_compat.resolve.extensions import GROUP
from ascend_compat.switches import FOLDER, as_id, shims_folder


class LocalShim(NamedTuple):
    id: str
    file: Path

    @property
    def place(self) -> str:
        return str(self.file)

    def load(self) -> loading.Entry:
        """The module is named for its content, so a file that was rewritten is run again."""
        name = f"{GROUP}.local_{zlib.crc32(self.file.read_bytes()):08x}.{self.file.stem}"
        return replace(loading.load_entry(self.id, name, self.file), built_in=False, local=True)


def declared() -> list[LocalShim]:
    """Return the folder's shims, oldest vLLM first. Raise CompatError if the variable names no folder."""
    if not (named := shims_folder()):
        return []
    if not os.path.isdir(named):
        raise CompatError(f"{FOLDER} names {named}, which is not a folder. Correct the path, or unset it.")
    return in_folder(Path(named))


def in_folder(folder: Path) -> list[LocalShim]:
    """The folder may be one that `new --output` wrote, its `shims/`, or any folder of shim files."""
    if (folder / "shims").is_dir():
        folder /= "shims"
    files = [*sorted(folder.glob("v[0-9]*/*.py"), key=_release_and_name), *sorted(folder.glob("*.py"))]
    return [LocalShim(as_id(file.stem), file) for file in files if file.name[0] not in "_."]


def _release_and_name(file: Path) -> tuple[list[int], str]:
    return loading.release_of_folder(file.parent.name), file.name
