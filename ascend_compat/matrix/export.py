"""The matrix as terminal text, as Markdown and as a GitHub Actions matrix."""

from __future__ import annotations

import json
import textwrap
from collections.abc import Sequence

from ascend_compat.markdown import escaped
from ascend_compat.matrix.cells import Cell
from ascend_compat.matrix.picture import BASIS, LOOKS, axes
from ascend_compat.resolve.matrix import REQUIRED_SCENARIOS

_WORDS = {True: "pass", False: "FAIL", None: "-"}


def as_text(cells: Sequence[Cell]) -> str:
    legend = "  ".join(f"{letter} {status}" for status, (letter, _) in LOOKS.items()) + "  * stale"
    lines = [*_grid(cells), "", legend, BASIS, ""]
    for cell in cells:
        results = "  ".join(f"{name} {_WORDS[passed]}" for name, passed in cell.scenarios.items())
        lines.append(
            f"{cell.name:25} {cell.status:12} {results or ('' if _notes(cell) else cell.reason)}".rstrip()
        )
        for note in _notes(cell):
            lines += textwrap.wrap(note, 110, initial_indent=" " * 4, subsequent_indent=" " * 6)
    return "\n".join(lines)


def _grid(cells: Sequence[Cell]) -> list[str]:
    """vLLM's numbers run down the heading, a part to a line, so that thirty columns fit a terminal."""
    plugins, releases = axes((cell.plugin, cell.vllm) for cell in cells)
    marks = {(cell.plugin, cell.vllm): LOOKS[cell.status][0] + "*" * bool(cell.stale) for cell in cells}
    parts = [release.split(".", 2) for release in releases]
    rows = {
        "vLLM": [f"{major}." for major, *_ in parts],
        "": [minor for _, minor, _ in parts],
        "vllm-ascend": [f".{patch}" for *_, patch in parts],
        **{plugin: [marks.get((plugin, vllm), ".") for vllm in releases] for plugin in plugins},
    }
    width = max(map(len, rows)) + 2
    step = max((len(mark) for row in rows.values() for mark in row), default=0) + 1
    return [
        (name.ljust(width) + "".join(mark.ljust(step) for mark in row)).rstrip() for name, row in rows.items()
    ]


def _notes(cell: Cell) -> list[str]:
    notes = [cell.reason if cell.scenarios or cell.reason != "never run" else None]
    notes.append(f"broken: {', '.join(cell.broken)}" if cell.broken else None)
    notes.append(f"stale: {', '.join(cell.stale)}" if cell.stale else None)
    return [note for note in notes if note]


def as_markdown(cells: Sequence[Cell]) -> str:
    rows = [["vllm-ascend", "vLLM", "Status", *REQUIRED_SCENARIOS, "Notes"]]
    rows.append(["---"] * len(rows[0]))
    for cell in cells:
        results = [_WORDS[cell.scenarios.get(name)] for name in REQUIRED_SCENARIOS]
        notes = "<br>".join(map(escaped, _notes(cell) or filter(None, [cell.reason])))
        rows.append([cell.plugin, cell.vllm, cell.status, *results, notes])
    return "\n".join([*(f"| {' | '.join(row)} |" for row in rows), "", BASIS])


def as_github(cells: Sequence[Cell]) -> str:
    """One line for `strategy.matrix`. An unsupported pair refuses to launch, so it gets no job."""
    jobs = [{"plugin": cell.plugin, "vllm": cell.vllm} for cell in cells if cell.status != "unsupported"]
    return json.dumps({"include": jobs})
