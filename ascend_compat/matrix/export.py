"""The matrix as terminal text, as Markdown and as a GitHub Actions matrix."""

from __future__ import annotations

import json
import textwrap
from collections import Counter
from collections.abc import Sequence

from ascend_compat.markdown import escaped, table
from ascend_compat.matrix.cells import errors, share, stored_by_chip, verdicts
from ascend_compat.matrix.picture import BASIS, LOOKS
from ascend_compat.resolve.features import provable
from ascend_compat.resolve.results import Records
from ascend_compat.support.assessment import Assessment
from ascend_compat.support.limitation import Limitation
from ascend_compat.support.messages import by_kind, evidence, remedy

_MOST_LISTED = 12


def as_text(cells: Sequence[Assessment]) -> str:
    """Return what fits one screen: a line for each plugin, or for each of a few pairs, or all of one pair."""
    many = len(cells) > _MOST_LISTED
    lines = _overview([cell for cell in cells if not cell.trees]) if many else []
    lines += [_summary(cell) for cell in cells if cell.trees or not many]
    if len(cells) > 1:
        return "\n".join([*lines, "", BASIS, "For the details of a pair, name it with --plugin and --vllm."])
    for note in (note for cell in cells for note in _notes(cell)):
        lines += textwrap.wrap(
            note, 110, initial_indent=" " * 4, subsequent_indent=" " * 6, break_on_hyphens=False
        )
    return "\n".join([*lines, BASIS])


def _overview(cells: Sequence[Assessment]) -> list[str]:
    """Return a table with a row for each plugin, and its vLLM releases under their statuses."""
    statuses = [status for status in LOOKS if any(cell.status == status for cell in cells)]
    rows = [["vllm-ascend", *statuses, "deployments proved"]]
    for plugin in dict.fromkeys(cell.releases[0] for cell in cells):
        own = [cell for cell in cells if cell.releases[0] == plugin]
        releases = (" ".join(cell.releases[1] for cell in own if cell.status == each) for each in statuses)
        shares = [f"{share(cell)} on {cell.releases[1]}" for cell in own if cell.evidence.deployments]
        rows.append([plugin, *releases, *(shares[:1] or [""])])
        rows += [[*[""] * (1 + len(statuses)), each] for each in shares[1:]]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return ["  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]


def _summary(cell: Assessment) -> str:
    counts = ", ".join(
        f"{len(names)} {kind[:-1] if len(names) == 1 else kind}"
        for kind, names in by_kind(cell.limitations).items()
    )
    deployed = f"{share(cell)} deployments proved" if cell.evidence.deployments else None
    summary = "; ".join(filter(None, [deployed, _tally(cell) or cell.reason, counts and f"refuses {counts}"]))
    return f"{cell.name:25} {cell.status:12} {summary}".rstrip()


def _notes(cell: Assessment) -> list[str]:
    notes = [cell.reason if verdicts(cell) or cell.reason != "never run" else None]
    notes += [f"refused {kind}: {', '.join(names)}" for kind, names in by_kind(cell.limitations).items()]
    notes.append(f"stale: {', '.join(cell.evidence.stale)}" if cell.evidence.stale else None)
    return [note for note in notes if note]


def _tally(cell: Assessment) -> str:
    counts = Counter(cell.features[id] for id in provable())
    if not verdicts(cell):
        return ""
    traced = sum(cell.features[id] == "same" and bool(cell.evidence.features[id].calls) for id in provable())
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
    evidence = cell.evidence
    chips = {chip: {id: cell.record(id, chip) for id in ids} for chip, ids in stored_by_chip(cell).items()}
    return {
        **dict(zip(("plugin", "vllm"), cell.releases, strict=True)),
        "status": cell.status,
        "features": cell.features,
        "scenarios": verdicts(cell),
        "errors": errors(cell),
        "models": {
            **{name: record.result for name, record in cell.evidence.gained.items()},
            **dict.fromkeys(cell.evidence.results.models, "refused"),
        },
        "reason": cell.reason,
        "broken": cell.broken,
        "limitations": [_limitation(cell, each) for each in cell.limitations],
        "shims": [entry.id for entry in cell.shims],
        "stale": evidence.stale,
        "chips": {chip: {id: cell.outcome(id, chip) for id in ids} for chip, ids in chips.items()},
        "supported": {
            dtype: {name: record.result for name, record in records.items()}
            for dtype, records in cell.supported.items()
        },
        "deployments": {name: record.result for name, record in evidence.deployments.items()},
        "cards": {
            chip: {name: {"result": each.result, "stack": each.stack} for name, each in records.items()}
            for chip, records in evidence.results.cards.items()
        },
        "calls": {
            "chips": {chip: _calls(records) for chip, records in chips.items()},
            "models": _calls(evidence.gained),
            "supported": {dtype: _calls(records) for dtype, records in evidence.supported.items()},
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
