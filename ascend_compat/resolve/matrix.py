"""Reads and checks `version_matrix.yaml`."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml
from packaging.version import InvalidVersion, Version

from ascend_compat.errors import CompatError
from ascend_compat.resolve.locate import data_path

SCHEMA = 1
STATUSES = ("native", "bridged", "partial", "unverified", "unsupported")


@dataclass(frozen=True)
class Release:
    version: str
    commits: tuple[str, ...]  # a release's wheel and sdist are sometimes built from different commits
    code: tuple[str, ...]  # see evidence.fingerprint
    vllm: str | None = None  # for a plugin: the release it was written for
    pin: str | None = None  # for a plugin: the commit on vLLM main that it was written for
    patch_of: str | None = None  # for vLLM: the release it adds only fixes to


@dataclass(frozen=True)
class Pair:
    plugin: str
    vllm: str
    status: str
    reason: str | None = None
    broken: tuple[str, ...] = ()


@dataclass(frozen=True)
class Matrix:
    vllm: Mapping[str, Release]
    plugins: Mapping[str, Release]
    pairs: Mapping[tuple[str, str], Pair]


def load_matrix(file: Path | None = None) -> Matrix:
    file = file or data_path("version_matrix.yaml")
    try:
        return _matrix(yaml.load(file.read_bytes(), getattr(yaml, "CSafeLoader", yaml.SafeLoader)))
    except (OSError, yaml.YAMLError, CompatError) as error:
        raise CompatError(f"{file}: {error}. Correct the file, or reinstall ascend-compat.") from None


def _matrix(data: Any) -> Matrix:
    if _field(data, "schema", int, "") != SCHEMA:
        raise CompatError(f"schema: this ascend-compat reads schema {SCHEMA}, not {data['schema']}")
    vllm, plugins = (
        {name: _release(name, row, f"{key}.{name}.") for name, row in _field(data, key, dict, "").items()}
        for key in ("vllm", "plugins")
    )
    for name, plugin in plugins.items():
        _one_of(plugin.vllm, vllm, f"plugins.{name}.vllm")
    pairs = {}
    for index, row in enumerate(_field(data, "pairs", list, "")):
        at = f"pairs[{index}]."
        pair = Pair(
            _one_of(_field(row, "plugin", str, at), plugins, at + "plugin"),
            _one_of(_field(row, "vllm", str, at), vllm, at + "vllm"),
            _one_of(_field(row, "status", str, at), STATUSES, at + "status"),
            _field(row, "reason", str, at, optional=row["status"] != "unsupported"),
            tuple(_field(row, "broken", list, at, optional=True) or ()),
        )
        pairs[pair.plugin, pair.vllm] = pair
    return Matrix(vllm, plugins, pairs)


def _release(name: Any, row: Any, at: str) -> Release:
    try:
        Version(name if isinstance(name, str) else "")
    except InvalidVersion:
        raise CompatError(f"{at[:-1]}: expected a release number") from None
    commits, code = (tuple(_field(row, key, list, at, optional=True) or ()) for key in ("commits", "code"))
    rest = (_field(row, key, str, at, optional=True) for key in ("vllm", "pin", "patch_of"))
    return Release(name, commits, code, *rest)


def _field(row: Any, key: str, kind: type, at: str, optional: bool = False) -> Any:
    if not isinstance(row, dict):
        raise CompatError(f"{at[:-1] or 'top level'}: expected a mapping, got {row!r}")
    value = row.get(key)
    if not isinstance(value, kind) and not (optional and value is None):
        raise CompatError(f"{at}{key}: expected {kind.__name__}, got {value!r}")
    return value


def _one_of(value: Any, allowed: Any, at: str) -> Any:
    if value not in allowed:
        raise CompatError(f"{at}: {value!r} is not one of {', '.join(allowed)}")
    return value
