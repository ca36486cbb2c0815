"""What a launch would otherwise work out again from our own files: the shims' ranges, and the parsed matrix.

A wheel holds these from its build. In a checkout, or after an edit, the first reader writes them anew.
"""

from __future__ import annotations

import contextlib
import json
from pathlib import Path
from typing import Any

FOLDER = ".index"


def _file(source: Path) -> Path:
    return source.parent / FOLDER / f"{source.stem}.json"


def recall(source: Path, *stamps: str) -> Any:
    """What was stored under one of these stamps of a file or folder, or None."""
    try:
        stamp, content = json.loads(_file(source).read_bytes())
    except (OSError, ValueError, TypeError):
        return None
    return content if stamp in stamps else None


def written_at(source: Path) -> int:
    """When the index was written, in nanoseconds."""
    return _file(source).stat().st_mtime_ns


def store(source: Path, stamp: str, content: object) -> None:
    from ascend_compat.files import write_whole  # a launch seldom comes here

    with contextlib.suppress(OSError):  # where we may not write, a launch is only slower
        write_whole(_file(source), serialised(stamp, content))


def serialised(stamp: str, content: object) -> str:
    return json.dumps([stamp, content], separators=(",", ":"))
