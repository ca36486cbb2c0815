"""What was run on a pair: `results/<plugin>/<vllm>.json`, beside the matrix."""

from __future__ import annotations

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Literal, NamedTuple, get_args

from ascend_compat.errors import CompatError

SCHEMA = 1
Outcome = Literal["same", "differs", "fails", "refused", "unproved"]
# How the note on a model starts.
NEEDS_CUDA = "it needs a CUDA kernel"
NEEDS_TRANSFORMERS = "it needs a later transformers than the plugin allows"
TEXT_ONLY = "text only: "


class Record(NamedTuple):
    """One feature, or one model, on one pair."""

    result: Outcome
    note: str = ""
    """What was compared, or the error."""
    stack: str = ""
    shims: tuple[str, ...] = ()
    """Those that acted in the run."""
    expected: bool = True
    """False for what does not pass on the native pair either, and so was not run here."""


class Results(NamedTuple):
    features: Mapping[str, Record] = {}
    shims: Mapping[str, str] = {}
    """The digest of each shim that the pair had."""
    source: str = ""
    """A digest of the shims' bytes. While it holds, the launch need not parse them to know that they do."""
    open: Mapping[str, str] | None = None
    """The breaks that no shim covers, by feature or else by the plugin's function. None until `check` ran."""
    unmet: tuple[str, ...] = ()
    """Requirements that the plugin's own pins rule out."""
    models: Mapping[str, str] = {}
    """The architectures that this costs, each with its error."""
    gained: Mapping[str, Record] = {}
    """The architectures that this vLLM adds to the plugin's own."""
    trees: Mapping[str, str | None] = {}
    """Where a side is a commit, what `version_matrix.yaml` says of releases: see `Assessment.trees`."""


def results_file(folder: Path, plugin: str, vllm: str) -> Path:
    return folder / "results" / plugin / f"{vllm}.json"


def read_results(file: Path) -> Results | None:
    try:
        return _parse(json.loads(file.read_bytes()))
    except FileNotFoundError:
        return None
    except (OSError, ValueError, TypeError, KeyError, AttributeError) as error:
        raise CompatError(
            f"{file} cannot be read ({error!r}). Delete it and run `ascend-compat matrix --run`, "
            "or reinstall ascend-compat."
        ) from None


def _parse(data: dict[str, Any]) -> Results:
    if data["schema"] != SCHEMA:
        raise ValueError(f"this ascend-compat reads schema {SCHEMA}, not {data['schema']}")
    rest = data["source"], data["open"], tuple(data["unmet"]), data["models"]
    optional = _records(data.get("gained", {})), data.get("trees", {})
    return Results(_records(data["features"]), dict(data["shims"]), *rest, *optional)


def _records(rows: dict[str, Any]) -> dict[str, Record]:
    for id, row in rows.items():
        if row["result"] not in get_args(Outcome):
            raise ValueError(f"{id}: {row['result']!r} is no result")
    return {id: Record(**{**row, "shims": tuple(row.get("shims", "").split())}) for id, row in rows.items()}


def as_json(results: Results) -> str:
    fields = {**results._asdict(), "features": _rows(results.features), "gained": _rows(results.gained)}
    kept = {key: value for key, value in fields.items() if value or key not in ("gained", "trees")}
    return json.dumps({"schema": SCHEMA, **kept}, indent=1) + "\n"


def _rows(records: Mapping[str, Record]) -> dict[str, object]:
    """A record's shims are one line, so that a diff shows what changed."""
    return {
        id: {
            key: value
            for key, value in {**record._asdict(), "shims": " ".join(record.shims)}.items()
            if value not in ("", True)
        }
        for id, record in sorted(records.items())
    }
