"""Writes `version_matrix.yaml`: one writer at a time, and never half."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import yaml
from filelock import FileLock
from packaging.version import Version

from ascend_compat.matrix.picture import draw
from ascend_compat.resolve.matrix import parse_matrix, read_document

Row = dict[str, Any]

PICTURE = "docs/matrix.svg"
RECORDED = ("scenarios", "errors", "open", "shims")
_PAIR_KEYS = ("plugin", "vllm", "status", "stale", "fatal", "reason", "broken", *RECORDED)
_HEADER = """\
# Described in docs/matrix.md. Commands rewrite this file, and keep no other comments.
# In a pair, only `reason`, `broken` and `status: unsupported` are written by hand.
"""


@contextmanager
def editing(file: Path) -> Iterator[dict[str, Any]]:
    """The document as it is on disk now. It is saved, with its picture, if the block succeeds.

    Do nothing slow in the block: an editor does not take the lock.
    """
    file = file.resolve()
    with FileLock(file.with_name(file.name + ".lock")):
        document, _ = read_document(file)
        yield document
        matrix = parse_matrix(document)
        write_whole(file, _dump(document))
        if (file.parent / PICTURE).exists():
            write_whole(file.parent / PICTURE, draw(matrix))


def find_row(document: dict[str, Any], plugin: str, vllm: str) -> Row:
    """The pair's row, added if it has none."""
    rows: list[Row] = document["pairs"]
    for row in rows:
        if (row["plugin"], row["vllm"]) == (plugin, vllm):
            return row
    status = "native" if document["plugins"][plugin]["vllm"] == vllm else "unverified"
    rows.append({"plugin": plugin, "vllm": vllm, "status": status})
    return rows[-1]


def write_whole(file: Path, text: str) -> None:
    draft = file.with_name(f".{file.name}.{os.getpid()}")
    try:
        with draft.open("w", encoding="utf-8", newline="\n") as out:
            out.write(text)
            out.flush()
            os.fsync(out.fileno())
        draft.replace(file)
    finally:
        draft.unlink(missing_ok=True)


def _dump(document: dict[str, Any]) -> str:
    """One release a line and one field of a pair a line, so that a diff shows what changed."""
    lines = []
    for section, content in document.items():
        if section in ("vllm", "plugins", "pins") and content:
            names = content if section == "pins" else sorted(content, key=Version)
            lines += [f"{section}:", *(f"  {_entry(name, content[name])}" for name in names)]
        elif section == "pairs" and content:
            lines.append("pairs:")
            for row in sorted(content, key=lambda row: (Version(row["plugin"]), Version(row["vllm"]))):
                keys = [key for key in dict.fromkeys([*_PAIR_KEYS, *row]) if key in row]
                lines.append("  - " + "\n    ".join(_entry(key, row[key]) for key in keys))
        else:
            lines.append(_entry(section, content))
    return _HEADER + "\n".join(lines) + "\n"


def _entry(key: str, value: object) -> str:
    dumper = getattr(yaml, "CSafeDumper", yaml.SafeDumper)
    text = yaml.dump({key: value}, Dumper=dumper, default_flow_style=True, sort_keys=False, width=1 << 30)
    return text.strip()[1:-1].replace("\n", "\n    ")
