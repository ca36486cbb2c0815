"""Writes `version_matrix.yaml` and the results: one writer at a time, and never half."""

from __future__ import annotations

import copy
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import yaml
from filelock import FileLock
from packaging.version import Version

from ascend_compat.files import write_whole
from ascend_compat.resolve.matrix import beside_results
from ascend_compat.resolve.matrix_file import read_document, validate
from ascend_compat.resolve.results import Results, as_json, results_file

Row = dict[str, Any]

_HEADER = """\
# Described in docs/matrix.md. Commands rewrite this file, and keep no other comments.
# A pair may have a `reason` and a list of what is `broken`. What was run on it is in results/.
"""


@contextmanager
def editing(file: Path) -> Iterator[dict[str, Any]]:
    """The document as it is on disk now, in today's schema. It is saved if the block succeeds.

    Do nothing slow in the block: an editor does not take the lock.
    """
    folder, file = beside_results(file).parent, file.resolve()
    with FileLock(file.with_name(file.name + ".lock")):
        document, embedded = read_document(file)
        unchanged = copy.deepcopy(document)
        yield document
        validate(document)
        for pair, results in embedded.items():
            if not results_file(folder, *pair).exists():  # one that exists is newer
                write_results(results_file(folder, *pair), results)
        if embedded or document != unchanged:
            write_whole(file, _dump(document))


def find_row(document: dict[str, Any], plugin: str, vllm: str) -> Row:
    """The pair's row, added if it has none."""
    rows: list[Row] = document["pairs"]
    for row in rows:
        if (row["plugin"], row["vllm"]) == (plugin, vllm):
            return row
    rows.append({"plugin": plugin, "vllm": vllm})
    return rows[-1]


def write_results(file: Path, results: Results) -> None:
    write_whole(file, as_json(results))


def _dump(document: dict[str, Any]) -> str:
    """One release or pair a line, so that a diff shows what changed."""
    lines = []
    for section, content in document.items():
        if section in ("vllm", "plugins", "pins") and content:
            names = content if section == "pins" else sorted(content, key=Version)
            lines += [f"{section}:", *(f"  {_entry(name, content[name])}" for name in names)]
        elif section == "pairs" and content:
            lines.append("pairs:")
            for row in sorted(content, key=lambda row: (Version(row["plugin"]), Version(row["vllm"]))):
                lines.append("  - {" + ", ".join(_entry(*field) for field in row.items()) + "}")
        else:
            lines.append(_entry(section, content))
    return _HEADER + "\n".join(lines) + "\n"


def _entry(key: str, value: object) -> str:
    dumper = getattr(yaml, "CSafeDumper", yaml.SafeDumper)
    text = yaml.dump({key: value}, Dumper=dumper, default_flow_style=True, sort_keys=False, width=1 << 30)
    return text.strip()[1:-1].replace("\n", "\n    ")
