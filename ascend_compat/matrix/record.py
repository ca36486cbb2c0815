"""Puts results into the matrix. Each call reads the file afresh and changes one pair."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ascend_compat.matrix.derive import Selection, derive
from ascend_compat.matrix.store import RECORDED, Row, editing, find_row

_ERROR_LENGTH = 200


def record_scenario(
    file: Path,
    plugin: str,
    vllm: str,
    selection: Selection,
    name: str,
    passed: bool | None,
    error: str | None,
) -> None:
    """`passed` is None if there was nothing to compare the pair with. That replaces no result."""
    with _row(file, plugin, vllm, selection) as row:
        if selection.changed_since(row):  # results under two sets of shims prove neither
            for key in RECORDED:
                row.pop(key, None)
        if name == "dense" and passed is False:  # the rest counts only where dense passes
            row["scenarios"], row["errors"] = {}, {}
        scenarios, errors = row.get("scenarios") or {}, row.get("errors") or {}
        if passed is not None or name not in scenarios:
            errors.pop(name, None)
            errors.update({name: _brief(error)} if error else {})
            scenarios.update({name: passed} if passed is not None else {})
        row.update(scenarios=scenarios, errors=errors, shims=selection.stamp)
        if not errors:
            del row["errors"]


def record_check(
    file: Path, plugin: str, vllm: str, selection: Selection, uncovered: list[str] | None
) -> None:
    """`uncovered` is None for a pair that `check` was not asked about."""
    with _row(file, plugin, vllm, selection) as row:
        row.pop("open", None)
        if uncovered is not None:
            row["open"] = uncovered


def rederive(file: Path, plugin: str, vllm: str, selection: Selection) -> None:
    with editing(file) as document:
        derive(find_row(document, plugin, vllm), selection)


@contextmanager
def _row(file: Path, plugin: str, vllm: str, selection: Selection) -> Iterator[Row]:
    with editing(file) as document:
        row = find_row(document, plugin, vllm)
        yield row
        derive(row, selection)


def _brief(error: str) -> str:
    """The first line, without the paths of the machine that ran it."""
    line = error.strip().partition("\n")[0]
    line = re.sub(
        r"(?<![\w/.:])/(?:[^\s/'\"()]+/)+?(?=(?:vllm|vllm_ascend|shims)/|[^\s/]*(?:\s|$))", "", line
    )
    return line if len(line) <= _ERROR_LENGTH else line[: _ERROR_LENGTH - 3] + "..."
