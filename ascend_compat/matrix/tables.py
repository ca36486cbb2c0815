"""The pages that list each pair's results: its features, its models and the plugin's own deployments."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import groupby

from ascend_compat.markdown import escaped, table
from ascend_compat.matrix.cells import share, stored_by_chip
from ascend_compat.matrix.picture import BASIS
from ascend_compat.resolve.features import feature, provable
from ascend_compat.resolve.results import Record
from ascend_compat.support.assessment import Assessment

_PASSES = [
    "A pass is marked `calls` if the output and the device calls were both compared with the native pair's.",
    "It is marked `output` if only the output was compared. `-` stands for `unproved`.",
]


def as_features(cells: Sequence[Assessment]) -> str:
    """Features by pair and chip, for each plugin that has been run on more than its eager models."""
    lines = _heading("Features by pair", "The result of each [feature](features.md).", "features")
    for plugin in dict.fromkeys(str(cell.plugin) for cell in cells):
        own = [cell for cell in cells if str(cell.plugin) == plugin and _has_run_graphs(cell)]
        chips = dict.fromkeys(chip for cell in own for chip in _chips_run(cell))
        lines += ["", f"## vllm-ascend {plugin}"] if own else []
        for chip in chips:
            pairs = [cell for cell in own if chip in _chips_run(cell)]
            lines += ["", *table(list(_feature_rows(pairs, chip)))]
    return "\n".join(lines) + "\n"


def _has_run_graphs(pair: Assessment) -> bool:
    record = pair.evidence.results.features.get("graph")
    return bool(record and record.result != "unproved")


def _chips_run(pair: Assessment) -> list[str]:
    tables = stored_by_chip(pair).items()
    return [chip for chip, records in tables if any(record.expected for record in records.values())]


def _feature_rows(pairs: Sequence[Assessment], chip: str) -> Iterator[list[str]]:
    yield [f"On the {chip}", *(f"vLLM {pair.vllm}" for pair in pairs)]
    yield ["Status", *(pair.status for pair in pairs)]
    for id in provable():
        if chip in feature(id).chips:
            records = (pair.record(id, chip)._replace(result=pair.outcome(id, chip)) for pair in pairs)
            yield [f"`{id}`", *map(_mark, records)]


def as_gains(cells: Sequence[Assessment]) -> str:
    """The models that each pair gains."""
    about = "The text and vision models that a later vLLM adds, each [rehearsed](rehearsal.md#new-models)."
    lines = _heading("Models you gain", about, "models")
    for plugin, pairs in groupby((cell for cell in cells if cell.evidence.gained), lambda cell: cell.plugin):
        columns = {f"vLLM {pair.vllm}": dict(pair.evidence.gained) for pair in pairs}
        lines += ["", f"## vllm-ascend {plugin}", "", *table(list(_model_rows(columns)))]
    return "\n".join(lines) + "\n"


def as_supported(cells: Sequence[Assessment]) -> str:
    """The models that the plugin supports, in each data type."""
    about = "The architectures that the plugin supports, each [rehearsed](matrix.md#supported-models)."
    lines = _heading("Supported models", about, "supported")
    for pair in cells:
        if columns := pair.supported:
            lines += ["", f"## {pair}", "", *table(list(_model_rows(columns)))]
    return "\n".join(lines) + "\n"


def as_deployments(cells: Sequence[Assessment]) -> str:
    """The plugin's own deployments, in the order of their models."""
    about = "What the plugin's own jobs serve on real cards, each [rehearsed](deployments.md)."
    lines = _heading("Deployments by model", about, "deployments")
    for pair in (cell for cell in cells if cell.evidence.deployments):
        rows = [["Model", "Chip", "Deployment", "Result", "Reason"]]
        listed = pair.evidence.results.deployments
        for name in sorted(listed, key=lambda name: (listed[name].model.lower(), listed[name].chip, name)):
            record = pair.evidence.deployments[name]
            reason = "" if record.result == "same" else record.note
            rows.append(
                [escaped(listed[name].model), listed[name].chip, f"`{name}`", _mark(record), escaped(reason)]
            )
        lines += ["", f"## {pair}", "", f"{share(pair)} are proved.", "", *table(rows)]
    return "\n".join(lines) + "\n"


def _model_rows(columns: dict[str, dict[str, Record]]) -> Iterator[list[str]]:
    yield ["Architecture", *columns, "The reason for the last that is no pass"]
    for name in sorted({name for column in columns.values() for name in column}):
        records = [column.get(name) for column in columns.values()]
        reasons = [record.note for record in records if record and record.result != "same"]
        yield [f"`{name}`", *map(_mark, records), escaped(reasons[-1]) if reasons else ""]


def _heading(title: str, about: str, format: str) -> list[str]:
    source = f"`ascend-compat matrix --format {format}` prints this page from the recorded results."
    return [f"# {title}", "", about, source, "", *_PASSES, BASIS]


def _mark(record: Record | None) -> str:
    if not record:
        return ""
    if record.result == "same":
        return ("calls" if record.calls else "output") + ", text only" * record.text_only
    return "-" if record.result == "unproved" else record.result
