"""The page of the models that each pair gains."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import groupby

from ascend_compat.markdown import escaped, table
from ascend_compat.matrix.picture import BASIS
from ascend_compat.resolve.results import Record
from ascend_compat.support.assessment import Assessment


def as_gains(cells: Sequence[Assessment]) -> str:
    lines = [
        "# Models you gain",
        "",
        "The text and vision models that a later vLLM adds, each [rehearsed](rehearsal.md#new-models).",
        "`ascend-compat matrix --format models` prints this page.",
        BASIS,
    ]
    for plugin, pairs in groupby((cell for cell in cells if cell.standing.gained), lambda cell: cell.plugin):
        lines += ["", f"## vllm-ascend {plugin}", "", *table(list(_rows(list(pairs))))]
    return "\n".join(lines) + "\n"


def _rows(pairs: Sequence[Assessment]) -> Iterator[list[str]]:
    yield ["Architecture", *(f"vLLM {pair.vllm}" for pair in pairs), "On the last of these"]
    for name in sorted({name for pair in pairs for name in pair.standing.gained}):
        records = [pair.standing.gained.get(name) for pair in pairs]
        *_, last = filter(None, records)
        yield [f"`{name}`", *map(_mark, records), escaped(last.note)]


def _mark(record: Record | None) -> str:
    if record and record.result == "same":
        return "**text only**" if record.text_only else "**yes**"
    return record.result if record else ""
