"""What was run on a pair: `results/<plugin>/<vllm>.json`, beside the matrix."""

from __future__ import annotations

import json
import re
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, Literal, NamedTuple, TypeVar, get_args

from ascend_compat.declare import subjects
from ascend_compat.declare.subjects import Subject
from ascend_compat.errors import CompatError, ShimError

SCHEMA = 3
T = TypeVar("T")
Outcome = Literal["same", "differs", "fails", "refused", "unproved"]
#: The outcomes that show a fault. Only a pass replaces one.
FAULTS = ("differs", "fails", "refused")
_SUBJECTS = {
    name: getattr(subjects, name)
    for name in "Chip Described Model Option RequestField Route Uses Variable Without".split()  # noqa: SIM905
}


class Record(NamedTuple):
    """One feature, or one model, on one pair."""

    result: Outcome
    note: str = ""
    """What was compared, or the error."""
    stack: str = ""
    shims: tuple[str, ...] = ()
    """The shims that acted in the run."""
    expected: bool = True
    """False for what does not pass on the native pair either, and so was not run here."""
    needs: Literal["cuda", "transformers", ""] = ""
    """What a refused model lacks: a CUDA kernel, or a later transformers than the plugin allows."""
    text_only: bool = False
    """True for a vision model that was run without images."""
    calls: int | None = None
    """The number of device calls that were compared with the native pair's. None if only output was."""
    declared: tuple[str, ...] = ()
    """The declared differences that the run needed."""
    code: str = ""
    """The parts and files of ours that the run rests on, as words `name@digest`. Schemas 1 and 2 had none."""
    outdated_by: tuple[str, ...] = ()
    """What is known to have changed since the run, although the file's digests no longer show it."""
    architecture: str = ""
    """For the run of a whole command, the model that it served. The next two fields say how."""
    chip: str = ""
    features: tuple[str, ...] = ()
    by_user: bool = False
    """True for a record of a user's `verify` that is known to hold. It is never stored."""


class Deployed(NamedTuple):
    """One of the plugin's own deployments."""

    model: str
    chip: str
    runs: tuple[str, ...] = ()
    """The run of each of its roles. Deployments that shrink to the same run share it."""
    reason: str = ""
    """Why it has no run."""


Records = Mapping[str, Record]
_LISTS = ("shims", "declared", "outdated_by", "features", "runs")


class Break(NamedTuple):
    """A finding of `check` that no shim covers."""

    subject: Subject | None
    """What reaches the broken code. None if any launch may."""
    message: str
    site: str = ""
    """The plugin's code, as `module` or `module:Class.method`."""
    names: tuple[str, ...] = ()
    """The names that Python's error would mention. Empty for a break that raises no error."""


class Results(NamedTuple):
    features: Mapping[str, Record] = {}
    """Each feature on the first of its chips."""
    shims: Mapping[str, str] = {}
    """The digest of each shim that the pair had."""
    source: str = ""
    """A digest of the shims' bytes. While it holds, the launch need not parse them to know that they do."""
    open: tuple[Break, ...] | None = None
    """None until `check` has run."""
    unmet: tuple[str, ...] = ()
    """Requirements that the plugin's own pins rule out."""
    models: Mapping[str, str] = {}
    """The architectures that cannot be imported without those requirements, each with its error."""
    gained: Mapping[str, Record] = {}
    """The architectures that this vLLM adds to the plugin's own."""
    trees: Mapping[str, str | None] = {}
    """Where a side is a commit, what `version_matrix.yaml` says of releases: see `Assessment.trees`."""
    ignored: tuple[Break, ...] = ()
    """The settings that this vLLM adds, and reads only in code that the plugin replaces."""
    chips: Mapping[str, Records] = {}
    """By chip, the features that were run on it although it is not their first."""
    supported: Mapping[str, Records] = {}
    """By data type, the architectures in the plugin's table of supported models."""
    deployments: Mapping[str, Deployed] = {}
    runs: Mapping[str, Record] = {}
    """The runs of whole commands: those of the deployments or, in a user's own results, the rehearsals."""
    cards: Mapping[str, Records] = {}
    """By chip, what was run on real cards: features by their ids, and whole commands, which have a model."""

    def with_each_record(self, change: Callable[[Record], Record]) -> Results:
        """Return these results, with every record passed through `change`."""

        def changed(records: Records) -> Records:
            return {name: change(record) for name, record in records.items()}

        return self._replace(
            features=changed(self.features),
            gained=changed(self.gained),
            runs=changed(self.runs),
            chips={chip: changed(records) for chip, records in self.chips.items()},
            cards={chip: changed(records) for chip, records in self.cards.items()},
            supported={dtype: changed(records) for dtype, records in self.supported.items()},
        )


def results_file(folder: Path, plugin: str, vllm: str) -> Path:
    return folder / "results" / plugin / f"{vllm}.json"


def read_results(file: Path) -> Results | None:
    """Return None if there is no such file, and raise CompatError if it is damaged."""
    try:
        return _parse(json.loads(file.read_bytes()))
    except FileNotFoundError:
        return None
    except (OSError, ValueError, TypeError, KeyError, AttributeError, RecursionError, ShimError) as error:
        raise CompatError(
            f"{file} cannot be read ({error!r}). Delete it and run `ascend-compat matrix --run`, "
            "or reinstall ascend-compat."
        ) from None


def _parse(data: dict[str, Any]) -> Results:
    if data["schema"] == 1:
        data = _from_schema_1(data)
    elif data["schema"] not in (2, SCHEMA):  # schema 3 only adds keys
        raise ValueError(f"this ascend-compat reads schemas 1 to {SCHEMA}, not {data['schema']}")
    return Results(
        features=_records(data["features"]),
        shims=_texts(data["shims"]),
        source=_typed(data["source"], str),
        open=None if data["open"] is None else _breaks(data["open"]),
        unmet=tuple(_typed(each, str) for each in _typed(data["unmet"], list)),
        models=_texts(data["models"]),
        gained=_records(data.get("gained", {})),
        trees=_typed(data.get("trees", {}), dict),
        ignored=_breaks(data.get("ignored", [])),
        chips={subjects.Chip(chip).chips[0]: _records(rows) for chip, rows in data.get("chips", {}).items()},
        supported={dtype: _records(rows) for dtype, rows in data.get("supported", {}).items()},
        deployments={name: Deployed(**_with_lists(row)) for name, row in data.get("deployments", {}).items()},
        runs=_records(data.get("runs", {})),
        cards={subjects.Chip(chip).chips[0]: _records(rows) for chip, rows in data.get("cards", {}).items()},
    )


def _typed(value: object, kind: type[T]) -> T:
    if not isinstance(value, kind):
        raise TypeError(f"expected {kind.__name__}, got {value!r}")
    return value


def _texts(table: dict[str, Any]) -> dict[str, str]:
    return {key: _typed(value, str) for key, value in table.items()}


def _with_lists(row: dict[str, Any]) -> dict[str, Any]:
    return row | {key: tuple(row[key].split()) for key in _LISTS if key in row}


def _records(rows: dict[str, Any]) -> dict[str, Record]:
    records = {}
    for id, row in rows.items():
        record = Record(**_with_lists(row))
        if record.result not in get_args(Outcome):
            raise ValueError(f"{id}: {record.result!r} is not a result")
        (
            _typed(record.note, str),
            _typed(record.stack, str),
            _typed(record.code, str),
            _typed(record.calls or 0, int),
        )
        records[id] = record
    return records


def _breaks(rows: object) -> tuple[Break, ...]:
    return tuple(
        Break(
            _subject(row["subject"]) if "subject" in row else None,
            _typed(row["message"], str),
            _typed(row.get("site", ""), str),
            tuple(row.get("names", "").split()),
        )
        for row in _typed(rows, list)
    )


def _subject(rows: list[list[Any]]) -> Subject:
    parts: list[Subject] = [_SUBJECTS[kind](*arguments) for kind, *arguments in rows]
    return parts[0] if len(parts) == 1 else subjects.Together(*parts)


def _from_schema_1(data: dict[str, Any]) -> dict[str, Any]:
    """Schema 1 kept in its keys and sentences what schema 2 keeps in fields."""
    gained = {}
    for name, row in data.get("gained", {}).items():
        gained[name] = row = dict(row)
        note = row.get("note", "")
        if note.startswith("it needs a CUDA kernel"):
            row["needs"] = "cuda"
        elif note.startswith("it needs a later transformers"):
            row["needs"] = "transformers"
        elif note.startswith("text only: "):
            row |= {"text_only": True, "note": note.removeprefix("text only: ")}
    breaks = None if data["open"] is None else list(map(_break_row, breaks_of_schema_1(data["open"])))
    return {**data, "gained": gained, "open": breaks}


def breaks_of_schema_1(messages: Mapping[str, str]) -> tuple[Break, ...]:
    """Convert messages that are keyed by a feature's id, or else by the plugin's code."""
    breaks = []
    for key, message in messages.items():
        names = tuple(name.rpartition(".")[2] for name in re.findall(r"`([\w.]+)`", message))
        if re.fullmatch(r"[a-z0-9-]+", key):
            breaks.append(Break(subjects.Uses(key), message, "", names))
        else:
            breaks.append(Break(None, message, key, names))
    return tuple(breaks)


def as_json(results: Results) -> str:
    """Each record and each break takes one line, so that a diff shows what changed."""
    fields: dict[str, Any] = {
        "schema": SCHEMA,
        **results._asdict(),
        "features": _rows(results.features),
        "gained": _rows(results.gained),
        "deployments": _rows(results.deployments),
        "runs": _rows(results.runs),
        "open": None if results.open is None else list(map(_break_row, results.open)),
        "ignored": list(map(_break_row, results.ignored)),
    }
    nested = {"chips": results.chips, "supported": results.supported, "cards": results.cards}
    texts = {key: _section(value) for key, value in fields.items() if key not in nested}
    if not results.cards:  # most pairs have never met a card
        del nested["cards"]
    for key, tables in nested.items():
        lines = (f" {json.dumps(name)}: {_section(_rows(tables[name]))}" for name in sorted(tables))
        texts[key] = ("{\n" + ",\n".join(lines)).replace("\n", "\n ") + "\n }" if tables else "{}"
    sections = (f" {json.dumps(key)}: {text}" for key, text in texts.items())
    return "{\n" + ",\n".join(sections) + "\n}\n"


def _section(value: object) -> str:
    if value and isinstance(value, dict):
        return "{\n" + ",\n".join(f"  {json.dumps(k)}: {json.dumps(v)}" for k, v in value.items()) + "\n }"
    if value and isinstance(value, list):
        return "[\n" + ",\n".join(f"  {json.dumps(row)}" for row in value) + "\n ]"
    return json.dumps(value)


def _rows(records: Mapping[str, Record | Deployed]) -> dict[str, object]:
    return {name: _record_row(record) for name, record in sorted(records.items())}


def _record_row(record: Record | Deployed) -> dict[str, object]:
    row = {key: value for key, value in record._asdict().items() if value != record._field_defaults.get(key)}
    return row | {key: " ".join(row[key]) for key in _LISTS if key in row}


def _break_row(found: Break) -> dict[str, object]:
    parts = found.subject.parts if found.subject else ()
    subject = [[type(part).__name__, *part.arguments] for part in parts]
    row = {"subject": subject, "message": found.message, "site": found.site, "names": " ".join(found.names)}
    return {key: value for key, value in row.items() if value or key == "message"}
