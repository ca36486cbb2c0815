"""The installed distributions that claim a package. Slow to import, so a launch does so only if it must."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Iterable
from importlib.metadata import PathDistribution
from pathlib import Path
from urllib.parse import unquote, urlsplit

from ascend_compat.resolve.locate import read_text

UNKNOWN = "unknown"


class Distribution(PathDistribution):
    """A .dist-info or .egg-info folder, or the top of an sdist."""

    def __init__(self, path: Path) -> None:
        super().__init__(path)
        self.path = path

    def read_text(self, filename: str | os.PathLike[str]) -> str:
        return read_text(self.path / filename)  # a vendor's file may have a BOM, or be in another encoding

    def field(self, name: str) -> str | None:
        values = (
            self.metadata.get_all(name) if self.read_text("METADATA") or self.read_text("PKG-INFO") else None
        )
        return str(values[0]).strip() if values else None

    @property
    def version(self) -> str:
        return self.field("Version") or UNKNOWN

    @property
    def checkout(self) -> Path | None:
        """Where an editable install was made from."""
        try:
            origin = json.loads(self.read_text("direct_url.json"))
            return Path(unquote(urlsplit(origin["url"]).path)) if origin["dir_info"]["editable"] else None
        except (ValueError, LookupError, TypeError):
            return None


def claiming(package: str, folders: Iterable[str | Path]) -> list[Distribution]:
    """In the order of the folders, duplicates included. Those named for the package come first in each.

    A vendor's build may carry another name, such as vllm_npu.
    """
    found = []
    for folder in dict.fromkeys(Path(folder).resolve() for folder in folders):
        infos = [
            Distribution(path) for path in sorted([*folder.glob("*.dist-info"), *folder.glob("*.egg-info")])
        ]
        named = [info for info in infos if re.split(r"[-.]", info.path.name)[0].lower() == package.lower()]
        found += named + [info for info in infos if info not in named and _holds(info, package, bool(named))]
    return found


def _holds(info: Distribution, package: str, has_namesake: bool) -> bool:
    if top_level := info.read_text("top_level.txt"):
        return package in top_level.split()
    # Reading every RECORD takes longer than all else that `doctor` does.
    worth_reading = (info.path.parent / package).is_dir() and not has_namesake
    return worth_reading and f"\n{package}/__init__.py," in "\n" + info.read_text("RECORD")
