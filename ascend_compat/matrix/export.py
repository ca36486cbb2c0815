"""The matrix as terminal text, as Markdown and as a GitHub Actions matrix."""

from __future__ import annotations

import json
import textwrap
from collections import Counter
from collections.abc import Sequence

from ascend_compat.markdown import escaped, table
from ascend_compat.matrix.cells import errors, stored_by_chip, verdicts
from ascend_compat.matrix.picture import BASIS, LOOKS, axes
from ascend_compat.resolve.features import provable
from ascend_compat.resolve.results import Records
from ascend_compat.support.assessment import Assessment
from ascend_compat.support.limitation import Limitation
from ascend_compat.support.messages import by_kind, evidence, remedy


def as_text(cells: Sequence[Assessment]) -> str:
    """Return the grid and one line for each pair. A single pair also gets the names of what it refuses."""
    legend = "  ".join(f"{letter} {status}" for status, (letter, _) in LOOKS.items()) + "  * stale"
    lines = [*_grid(cells), "", legend, BASIS, ""]
    for cell in cells:
        refused = by_kind(cell.limitations)
        counts = ", ".join(
            f"{len(names)} {kind[:-1] if len(names) == 1 else kind}" for kind, names in refused.items()
        )
        summary = "; ".join(filter(None, [_tally(cell) or cell.reason, counts and f"refuses {counts}"]))
        lines.append(f"{cell.name:25} {cell.status:12} {summary}".rstrip())
    if len(cells) > 1:
        return "\n".join(
            [*lines, "", "To see what a pair refuses, and why, name it with --plugin and --vllm."]
        )
    for note in (note for cell in cells for note in _notes(cell)):
        lines += textwrap.wrap(
            note, 110, initial_indent=" " * 4, subsequent_indent=" " * 6, break_on_hyphens=False
        )
    return "\n".join(lines)


def _grid(cells: Sequence[Assessment]) -> list[str]:
    """vLLM's numbers run down the heading, a part to a line, so that thirty columns fit a terminal."""
    plugins, releases = axes(cell.releases for cell in cells if not cell.trees)
    marks = {cell.releases: LOOKS[cell.status][0] + "*" * bool(cell.standing.stale) for cell in cells}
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


def _notes(cell: Assessment) -> list[str]:
    notes = [cell.reason if verdicts(cell) or cell.reason != "never run" else None]
    notes += [f"refused {kind}: {', '.join(names)}" for kind, names in by_kind(cell.limitations).items()]
    notes.append(f"stale: {', '.join(cell.standing.stale)}" if cell.standing.stale else None)
    return [note for note in notes if note]


def _tally(cell: Assessment) -> str:
    counts = Counter(cell.features[id] for id in provable())
    if not verdicts(cell):
        return ""
    traced = sum(cell.features[id] == "same" and bool(cell.standing.features[id].calls) for id in provable())
    if traced in (0, counts["same"]):
        compared = "device calls and output" if traced else "output only"
    else:
        compared = f"{traced} by device calls, {counts['same'] - traced} by output only"
    return ", ".join(
        f"{count} {result}{f' ({compared})' * (result == 'same')}" for result, count in counts.items()
    )


def as_markdown(cells: Sequence[Assessment]) -> str:
    rows = [["vllm-ascend", "vLLM", "Status", "Features", "Notes"]]
    for cell in cells:
        notes = "<br>".join(map(escaped, _notes(cell) or filter(None, [cell.reason])))
        rows.append([*cell.releases, cell.status, _tally(cell) or "-", notes])
    return "\n".join([*table(rows), "", BASIS])


def as_github(cells: Sequence[Assessment]) -> str:
    """One line for `strategy.matrix`. A pair that is declared unsupported, or needs a clone, gets no job."""
    chosen = [cell for cell in cells if cell.features["dense"] != "refused" and not cell.trees]
    jobs = [{"plugin": str(cell.plugin), "vllm": str(cell.vllm)} for cell in chosen]
    return json.dumps({"include": jobs})


def as_json(cell: Assessment) -> dict[str, object]:
    standing = cell.standing
    chips = {chip: {id: cell.record(id, chip) for id in ids} for chip, ids in stored_by_chip(cell).items()}
    return {
        **dict(zip(("plugin", "vllm"), cell.releases, strict=True)),
        "status": cell.status,
        "features": cell.features,
        "scenarios": verdicts(cell),
        "errors": errors(cell),
        "models": {
            **{name: record.result for name, record in cell.standing.gained.items()},
            **dict.fromkeys(cell.standing.results.models, "refused"),
        },
        "reason": cell.reason,
        "broken": cell.broken,
        "limitations": [_limitation(cell, each) for each in cell.limitations],
        "shims": [entry.id for entry in cell.shims],
        "stale": standing.stale,
        "chips": {chip: {id: cell.outcome(id, chip) for id in ids} for chip, ids in chips.items()},
        "supported": {
            dtype: {name: record.result for name, record in records.items()}
            for dtype, records in cell.supported.items()
        },
        "calls": {
            "chips": {chip: _calls(records) for chip, records in chips.items()},
            "models": _calls(standing.gained),
            "supported": {dtype: _calls(records) for dtype, records in standing.supported.items()},
        },
    }


def _calls(records: Records) -> dict[str, object]:
    """Return what each pass compared. None stands for a pass that compared only output."""
    return {
        name: {"compared": record.calls, "declared": record.declared} if record.calls else None
        for name, record in records.items()
        if record.result == "same"
    }


def _limitation(cell: Assessment, limitation: Limitation) -> dict[str, str]:
    return {
        "subject": limitation.subject.id,
        "cause": limitation.cause.value,
        "evidence": evidence(limitation),
        "remedy": remedy(cell, [limitation]),
    }
