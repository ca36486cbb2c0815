"""The installed distributions that claim a package."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import unquote, urlsplit

from ascend_compat.resolve.locate import read_text


@dataclass(frozen=True)
class Metadata:
    """A .dist-info or .egg-info folder. importlib.metadata costs 56 ms to import, and hides duplicates."""

    path: Path

    def field(self, name: str) -> list[str]:
        text = read_text(self.path / "METADATA") or read_text(self.path / "PKG-INFO")
        return re.findall(rf"^{name}: *(.*\S)", text.partition("\n\n")[0], re.MULTILINE)

    @property
    def version(self) -> str:
        return next(iter(self.field("Version")), "unknown")

    @property
    def checkout(self) -> Path | None:
        """Where an editable install was made from."""
        try:
            origin = json.loads(read_text(self.path / "direct_url.json"))
            return Path(unquote(urlsplit(origin["url"]).path)) if origin["dir_info"]["editable"] else None
        except (ValueError, LookupError, TypeError):
            return None

    def entry_points(self, group: str) -> list[str]:
        section = read_text(self.path / "entry_points.txt").partition(f"[{group}]")[2].partition("\n[")[0]
        return re.findall(r"^\s*([^\s=]+)\s*=", section, re.MULTILINE)


def find_metadata(package: str, folders: Sequence[str]) -> list[Metadata]:
    """In the order of the path. A vendor's build may carry a longer name, such as vllm_npu."""
    found = []
    for folder in dict.fromkeys(os.path.realpath(folder) for folder in folders):
        for name in sorted(os.listdir(folder)) if os.access(folder + "/", os.R_OK) else ():
            if name.lower().startswith(package) and name.endswith((".dist-info", ".egg-info")):
                info = Path(folder, name)
                named = re.split(r"[-.]", name)[0].lower() == package
                if named or package in read_text(info / "top_level.txt").split():
                    found.append(Metadata(info))
    return found
