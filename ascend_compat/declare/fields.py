"""Checks on the fields of a declaration. The loader adds the file to the error."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cache

from packaging.version import InvalidVersion, Version

from ascend_compat.errors import ShimError

release_number = cache(Version)  # all shims name the same few releases


def require(holds: object, owner: object, field: str, expected: str) -> None:
    if not holds:
        raise ShimError(f"{type(owner).__name__}.{field}: expected {expected}, got {getattr(owner, field)!r}")


def is_dotted(text: object) -> bool:
    return isinstance(text, str) and all(map(str.isidentifier, text.split(".")))


def is_target(text: object) -> bool:
    """Whether this is `module` or `module:Qualified.name`."""
    return isinstance(text, str) and is_dotted(text.replace(":", ".", 1))


def is_list_of(value: object, kind: type | tuple[type, ...]) -> bool:
    return isinstance(value, (list, tuple)) and all(isinstance(item, kind) for item in value)


def is_keyed_by_name(value: object) -> bool:
    return isinstance(value, Mapping) and all(isinstance(key, str) and key.isidentifier() for key in value)


def require_release(owner: object, field: str) -> None:
    """Check an optional release number, and store it in its canonical spelling."""
    value = getattr(owner, field)
    if value is not None:
        try:
            setattr(owner, field, str(release_number(value if isinstance(value, str) else "")))
        except InvalidVersion:
            require(False, owner, field, 'a release number in quotes, such as "0.16.0"')
