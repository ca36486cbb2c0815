"""Reads and edits vLLM's engine arguments by dotted path, through dicts and config objects alike."""

from __future__ import annotations

import copy
import dataclasses
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from ascend_compat.apply.journal import ABSENT


def read(root: Any, path: str) -> Any:
    for name in filter(None, path.split(".")):
        if isinstance(root, Mapping):
            root = root.get(name, ABSENT)
        else:
            root = getattr(root, name, ABSENT) if dataclasses.is_dataclass(root) else ABSENT
    return root


def edited(holder: Any, path: str, value: Any) -> Any:
    """A copy with one value set, or removed if it is ABSENT. Nothing of the user's is changed."""
    name, _, rest = path.partition(".")
    if rest:
        value = edited(read(holder, name), rest, value)
    if dataclasses.is_dataclass(holder):
        changed = copy.copy(holder)
        setattr(changed, name, value)
        return changed
    entries = {**(holder if isinstance(holder, Mapping) else {}), name: value}
    if value is ABSENT or (rest and value == {}):  # an emptied section goes with its last key
        del entries[name]
    return entries


def is_set(root: Any, path: str) -> bool:
    """Whether the user chose this value. A config object does not record that, so a default counts as no."""
    outer, _, name = path.rpartition(".")
    holder, value = read(root, outer), read(root, path)
    if dataclasses.is_dataclass(holder):
        return value is not ABSENT and value is not None and value != _default(holder, name)
    if isinstance(holder, Mapping):
        return value is not ABSENT and value is not None
    return is_set(root, outer)  # a malformed section stays, for its reader to reject


def changed(root: Any, paths: Iterable[str]) -> dict[str, Any]:
    """Return the values at these paths that are neither off nor their field's default."""
    values = {}
    for path in paths:
        outer, _, name = path.rpartition(".")
        holder, value = read(root, outer), read(root, path)
        default = _default(holder, name) if dataclasses.is_dataclass(holder) else ABSENT
        if value is not ABSENT and value and value != default:
            values[path] = value
    return values


def _default(holder: Any, name: str) -> Any:
    field = holder.__dataclass_fields__.get(name)
    if field is None:
        return ABSENT
    default = field.default if field.default_factory is dataclasses.MISSING else field.default_factory()
    return getattr(default, "default", default)  # pydantic's Field


def leaves(path: str, value: Any) -> Iterator[str]:
    if isinstance(value, Mapping) and value:
        for name, inner in value.items():
            yield from leaves(f"{path}.{name}", inner)
    else:
        yield path
