"""Reads a model's JSON files, which anyone may have written."""

from __future__ import annotations

import json
from pathlib import Path
from typing import Any

import msgspec

from ascend_compat.errors import CompatError

_LARGEST = 100 << 20  # bytes. A description of how each weight is quantised takes tens of megabytes
_DEEPEST = 50


class _Quantisation(msgspec.Struct):
    quant_method: str | None = None
    config_groups: dict[str, Any] | None = None


class _Config(msgspec.Struct):
    """The keys of `config.json` on whose types we rely."""

    architectures: list[str] | None = None
    model_type: str | None = None
    auto_map: dict[str, Any] | None = None
    layer_types: list[str] | None = None
    quantization_config: _Quantisation | None = None
    compression_config: _Quantisation | None = None
    text_config: _Config | None = None
    llm_config: _Config | None = None
    language_config: _Config | None = None
    thinker_config: _Config | None = None


def read_object(file: Path, title: object = None) -> dict[str, Any]:
    """The JSON object in a file. An error calls the file `title`, or else by its path."""
    title = title or file
    try:
        with file.open("rb") as stream:
            data = stream.read(_LARGEST)
    except OSError as error:
        raise CompatError(
            f"cannot read {title}: {error.strerror}. Name a model's folder, or its hub name."
        ) from None
    too_deep = CompatError(f"{title} is nested more than {_DEEPEST} levels deep. Download it again.")
    try:
        content = json.loads(data)
    except RecursionError:
        raise too_deep from None
    except ValueError as error:
        fix = "Download it again" if file.suffix == ".json" else "Name the model's folder, or its config.json"
        raise CompatError(f"{title} is not a JSON object: {error}. {fix}.") from None
    if not isinstance(content, dict):
        raise CompatError(f"{title} is not a JSON object. Download it again.")
    if is_too_deep(content):
        raise too_deep
    return content


def read_config(file: Path, title: object = None) -> dict[str, Any]:
    """Like `read_object`, for a `config.json`. It must name its architecture."""
    return _checked(read_object(file, title), title or file)


def _checked(config: dict[str, Any], title: object) -> dict[str, Any]:
    try:
        known = msgspec.convert(config, _Config)
    except msgspec.ValidationError as error:
        raise CompatError(f"{title} is malformed: {error}. Correct it, or download it again.") from None
    if not known.architectures:
        raise CompatError(f"{title} names no `architectures`, so vLLM cannot choose a model.")
    return config


def overridden(config: dict[str, Any], overrides: object) -> dict[str, Any]:
    """Return a config with `--hf-overrides` applied. As in vLLM, only a nested config is merged."""
    if not isinstance(overrides, dict):
        return config
    return _checked(_merged(config, overrides), "the config with --hf-overrides")


def _merged(config: dict[str, Any], overrides: dict[str, Any]) -> dict[str, Any]:
    changed = dict(config)
    for key, value in overrides.items():
        is_a_config = key.endswith("_config") and not key.startswith(("quant", "compression"))
        merges = is_a_config and isinstance(config.get(key), dict) and isinstance(value, dict)
        changed[key] = _merged(config[key], value) if merges else value
    return changed


def is_too_deep(value: object) -> bool:
    """Whether JSON is nested so deeply that code which walks it might exhaust the stack."""
    level = [value]
    for _ in range(_DEEPEST):
        holders = (
            each.values() if isinstance(each, dict) else each
            for each in level
            if isinstance(each, (dict, list))
        )
        level = [inner for holder in holders for inner in holder]
    return bool(level)
