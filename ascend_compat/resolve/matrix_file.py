"""Reads and checks `version_matrix.yaml`. A launch comes here only if its index is out of date."""

from __future__ import annotations

from collections.abc import Collection
from pathlib import Path
from typing import Any, Literal, TypeVar

import msgspec
from packaging.version import InvalidVersion, Version

from ascend_compat.errors import CompatError
from ascend_compat.resolve.results import Outcome, Record, Results, breaks_of_schema_1
from ascend_compat.resolve.yaml_file import read_yaml

SCHEMA = 2
T = TypeVar("T")
Document = dict[str, Any]
Embedded = dict[tuple[str, str], Results]


class _Row(msgspec.Struct, forbid_unknown_fields=True):
    """A key that is misspelt is an error."""


class _Document(_Row):
    schema: int
    vllm: dict[Any, Any]
    plugins: dict[Any, Any]
    pairs: list[Any]
    pins: dict[str, list[str] | None] | None = None


class _Release(_Row):
    commits: list[str] | None = None
    code: list[str] | None = None
    vllm: str | None = None
    pin: str | None = None
    patch_of: str | None = None
    torch: str | None = None
    torch_npu: str | None = None
    cann: str | None = None
    python: str | None = None
    sketch: str | None = None


class _Pair(_Row):
    plugin: str
    vllm: str
    reason: str | None = None
    broken: list[str] | None = None


class _PairOfSchema1(_Pair):
    status: Literal["native", "bridged", "partial", "unverified", "unsupported"] | None = None
    stale: Any = None
    fatal: Any = None
    scenarios: dict[str, bool] | None = None
    errors: dict[str, str] | None = None
    open: list[str] | None = None
    shims: str | None = None


def read_document(file: Path) -> tuple[Document, Embedded]:
    """The checked file in today's schema, and the results that it holds if it has schema 1."""
    try:
        document = read_yaml(file)
        is_old = _convert(document, _Document, "top level").schema == 1
        document, embedded = _from_schema_1(document) if is_old else (document, {})
        validate(document)
    except (OSError, CompatError) as error:
        raise CompatError(f"{file}: {error}. Correct the file, or reinstall ascend-compat.") from None
    return document, embedded


def validate(document: Document) -> None:
    """Raises CompatError, with the place and the cause, if the document is not a matrix of today's schema."""
    whole = _convert(document, _Document, "top level")
    if whole.schema != SCHEMA:
        raise CompatError(f"schema: this ascend-compat reads schemas 1 and {SCHEMA}, not {whole.schema}")
    for section in ("vllm", "plugins"):
        for name, row in document[section].items():
            try:
                Version(name if isinstance(name, str) else "")
            except InvalidVersion:
                raise CompatError(f"{section}.{name}: expected a release number") from None
            release = _convert(row, _Release, f"{section}.{name}")
            if section == "plugins":
                _one_of(release.vllm, whole.vllm, f"plugins.{name}.vllm")
    seen = set()
    for number, row in enumerate(whole.pairs):
        at = f"pairs[{number}]"
        if isinstance(row, dict) and "status" in row:
            raise CompatError(
                f"{at}.status: a status is derived. To refuse a pair, write `broken: [dense]` and a `reason`"
            )
        pair = _convert(row, _Pair, at)
        _one_of(pair.plugin, whole.plugins, f"{at}.plugin")
        _one_of(pair.vllm, whole.vllm, f"{at}.vllm")
        if (pair.plugin, pair.vllm) in seen:
            raise CompatError(f"{at}: {pair.plugin} on {pair.vllm} is listed twice")
        seen.add((pair.plugin, pair.vllm))


def _from_schema_1(document: Document) -> tuple[Document, Embedded]:
    """Schema 1 kept a status and the results in each pair. Nothing else in the package knows that schema."""
    rows, embedded = [], {}
    for number, written in enumerate(document["pairs"]):
        pair = _convert(written, _PairOfSchema1, f"pairs[{number}]")
        row = {key: value for key, value in written.items() if key in _Pair.__struct_fields__}
        if pair.status == "unsupported" and "fatal" not in written:  # with `fatal`, it came from a shim
            if pair.reason is None:
                raise CompatError(f"pairs[{number}].reason: an unsupported pair needs one")
            row["broken"] = [*(pair.broken or ()), "dense"]
        rows.append(row)

        passes, errors = pair.scenarios or {}, pair.errors or {}
        shims = dict(each.partition("@")[::2] for each in (pair.shims or "").split())
        features = {}
        for id in {**passes, **errors}:
            error = errors.get(id, "")
            failure: Outcome = "differs" if error.startswith("wrong output") else "fails"
            result: Outcome = "unproved" if id not in passes else "same" if passes[id] else failure
            # It did not note which shims acted, so all count.
            features[id] = Record(result, error, "torch 2.13.0", tuple(shims))
        breaks = (
            breaks_of_schema_1(dict.fromkeys(pair.open or (), "found by check"))
            if "open" in written
            else None
        )
        if features or breaks is not None:
            embedded[pair.plugin, pair.vllm] = Results(features, shims, open=breaks)
    return {**document, "schema": SCHEMA, "pairs": rows}, embedded


def _convert(value: object, kind: type[T], at: str) -> T:
    try:
        return msgspec.convert(value, kind)
    except msgspec.ValidationError as error:
        raise CompatError(f"{at}: {error}") from None


def _one_of(value: object, allowed: Collection[str], at: str) -> None:
    if value not in allowed:
        raise CompatError(f"{at}: {value!r} is not one of {', '.join(allowed)}")
