"""Reads and checks `version_matrix.yaml`."""

from __future__ import annotations

import zlib
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from packaging.version import InvalidVersion, Version

from ascend_compat.errors import CompatError
from ascend_compat.resolve import index
from ascend_compat.resolve.locate import data_path
from ascend_compat.resolve.results import Outcome, Record, Results, read_results, results_file

SCHEMA = 2
_STATUSES = ("native", "bridged", "partial", "unverified", "unsupported")  # as schema 1 stored them
_RELEASE_FACTS = ("vllm", "pin", "patch_of", "torch", "torch_npu", "cann", "python", "sketch")
_PAIR_KEYS = ("plugin", "vllm", "reason", "broken")
SCHEMA_1_ONLY = ("status", "stale", "fatal", "scenarios", "errors", "open", "shims")


class Release(NamedTuple):
    version: str
    commits: tuple[str, ...]  # a release's wheel and sdist are sometimes built from different commits
    code: tuple[str, ...]  # see evidence.fingerprint
    vllm: str | None = None  # for a plugin: the release it was written for
    pin: str | None = None  # for a plugin: the commit on vLLM main that it was written for
    patch_of: str | None = None  # for vLLM: the release it adds only fixes to
    torch: str | None = None
    torch_npu: str | None = None  # this and the rest: for a plugin
    cann: str | None = None
    python: str | None = None  # a specifier, such as ">=3.10,<3.13"
    sketch: str | None = None  # see evidence.sketch


class Pair(NamedTuple):
    """What people write of a pair."""

    plugin: str
    vllm: str
    reason: str | None = None  # this and `broken`: as a maintainer wrote them
    broken: tuple[str, ...] = ()


@dataclass(repr=False)
class Matrix:
    """The releases, and the pairs that people have listed."""

    vllm: Mapping[str, Release]
    plugins: Mapping[str, Release]
    pairs: Mapping[tuple[str, str], Pair]
    # The commits of vLLM main that the plugin has pinned, with the releases it supported beside each.
    pins: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    folder: Path | None = field(default=None, compare=False)  # where `results` is
    embedded: Mapping[tuple[str, str], Results] = field(default_factory=dict)  # schema 1 held the results

    def results(self, plugin: str, vllm: str) -> Results:
        stored = read_results(results_file(self.folder, plugin, vllm)) if self.folder else None
        return self.embedded.get((plugin, vllm)) or stored or Results()


class Read(NamedTuple):
    document: dict[str, Any]
    """The file as it is written."""
    matrix: Matrix


def load_matrix(file: Path | None = None) -> Matrix:
    """Our own comes from the index while that is current: parsing YAML would be a third of a launch."""
    if file:
        return read_document(file).matrix
    file = data_path("version_matrix.yaml")
    current = stamp(file)
    if document := index.recall(file, current):
        return parse_matrix(document, file.parent)
    read = read_document(file)
    index.store(file, current, read.document)
    return read.matrix


def stamp(file: Path) -> str:
    return f"{zlib.crc32(file.read_bytes()):08x}" if file.is_file() else ""


def read_document(file: Path) -> Read:
    from ascend_compat.resolve.yaml_file import read_yaml

    try:
        document = read_yaml(file)
        return Read(document, parse_matrix(document, file.parent))
    except (OSError, CompatError) as error:
        raise CompatError(f"{file}: {error}. Correct the file, or reinstall ascend-compat.") from None


def parse_matrix(data: Any, folder: Path | None = None) -> Matrix:
    if _field(data, "schema", int, "") not in (1, SCHEMA):
        raise CompatError(f"schema: this ascend-compat reads schemas 1 and {SCHEMA}, not {data['schema']}")
    _only(data, ("schema", "vllm", "plugins", "pairs", "pins"), "")
    vllm, plugins = (
        {name: _release(name, row, f"{key}.{name}.") for name, row in _field(data, key, dict, "").items()}
        for key in ("vllm", "plugins")
    )
    for name, plugin in plugins.items():
        _one_of(plugin.vllm, vllm, f"plugins.{name}.vllm")
    pairs: dict[tuple[str, str], Pair] = {}
    embedded = {}
    for number, row in enumerate(_field(data, "pairs", list, "")):
        at = f"pairs[{number}]."
        pair = _pair(row, at, data["schema"])
        key = _one_of(pair.plugin, plugins, at + "plugin"), _one_of(pair.vllm, vllm, at + "vllm")
        if pairs.setdefault(key, pair) is not pair:
            raise CompatError(f"{at[:-1]}: {pair.plugin} on {pair.vllm} is listed twice")
        if data["schema"] == 1 and (results := _embedded(row, at)):
            embedded[key] = results
    pins = _field(data, "pins", dict, "", optional=True) or {}
    return Matrix(
        vllm, plugins, pairs, {commit: _texts(pins, commit, "pins.") for commit in pins}, folder, embedded
    )


def _pair(row: Any, at: str, schema: int) -> Pair:
    plugin, vllm = (_field(row, key, str, at) for key in ("plugin", "vllm"))
    if schema > 1 and "status" in row:
        raise CompatError(
            f"{at}status: a status is derived. To refuse a pair, write `broken: [dense]` and a `reason`"
        )
    _only(row, _PAIR_KEYS + SCHEMA_1_ONLY * (schema == 1), at)
    status = _one_of(_field(row, "status", str, at, optional=True) or "unverified", _STATUSES, at + "status")
    typed = status == "unsupported" and "fatal" not in row  # with `fatal`, it came from a shim
    reason = _field(row, "reason", str, at, optional=not typed)
    return Pair(plugin, vllm, reason, (*_texts(row, "broken", at), *["dense"] * typed))


def _embedded(row: Any, at: str) -> Results | None:
    """Schema 1 did not note which shims acted, so all count."""
    passes, errors = _table(row, "scenarios", bool, at), _table(row, "errors", str, at)
    shims = dict(
        each.partition("@")[::2] for each in (_field(row, "shims", str, at, optional=True) or "").split()
    )
    features = {}
    for id in {**passes, **errors}:
        failure: Outcome = "differs" if errors.get(id, "").startswith("wrong output") else "fails"
        result: Outcome = "unproved" if id not in passes else "same" if passes[id] else failure
        features[id] = Record(result, errors.get(id, ""), "torch 2.13.0", tuple(shims))
    breaks = dict.fromkeys(_texts(row, "open", at), "found by check") if "open" in row else None
    return Results(features, shims, open=breaks) if features or breaks is not None else None


def _release(name: Any, row: Any, at: str) -> Release:
    try:
        Version(name if isinstance(name, str) else "")
    except InvalidVersion:
        raise CompatError(f"{at[:-1]}: expected a release number") from None
    facts = [_field(row, key, str, at, optional=True) for key in _RELEASE_FACTS]
    _only(row, ("commits", "code", *_RELEASE_FACTS), at)
    return Release(name, _texts(row, "commits", at), _texts(row, "code", at), *facts)


def _texts(row: Any, key: str, at: str) -> tuple[str, ...]:
    items = tuple(_field(row, key, list, at, optional=True) or ())
    for item in items:
        if not isinstance(item, str):
            raise CompatError(f"{at}{key}: expected text, got {item!r}; put it in quotes")
    return items


def _table(row: Any, key: str, kind: type, at: str) -> dict[str, Any]:
    table = _field(row, key, dict, at, optional=True) or {}
    return {name: _field(table, name, kind, f"{at}{key}.") for name in table}


def _field(row: Any, key: str, kind: type, at: str, optional: bool = False) -> Any:
    if not isinstance(row, dict):
        raise CompatError(f"{at[:-1] or 'top level'}: expected a mapping, got {row!r}")
    value = row.get(key)
    if not isinstance(value, kind) and not (optional and value is None):
        raise CompatError(f"{at}{key}: expected {kind.__name__}, got {value!r}")
    return value


def _only(row: Mapping[Any, Any], keys: Collection[str], at: str) -> None:
    for key in row:
        if key not in keys:
            raise CompatError(f"{at}{key}: no such key. The keys here are {', '.join(keys)}")


def _one_of(value: Any, allowed: Any, at: str) -> Any:
    if value not in allowed:
        raise CompatError(f"{at}: {value!r} is not one of {', '.join(allowed)}")
    return value
