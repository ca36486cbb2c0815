"""Keeps a test's patch of a forwarded name from deleting the real one.

`mock.patch` and pytest's `monkeypatch` take a name that is not in `__dict__` for an inherited one, and undo
their patch by deleting it, to uncover the original. Nothing lies under a forwarded name, and any other `del`
must really delete. So only the caller tells the two apart.
"""

from __future__ import annotations

import sys
from types import FrameType

_MOCKS = ("unittest.mock", "mock.mock")


def is_undoing(deleter: FrameType) -> bool:
    module, function = deleter.f_globals.get("__name__"), deleter.f_code.co_name
    return (module in _MOCKS and function == "__exit__") or (module, function) == (
        "_pytest.monkeypatch",
        "undo",
    )


def delete(holder: object, name: str) -> None:
    """Forward a `del`, straight from a property's deleter. pytest restores a property by setting it."""
    deleter = sys._getframe(2)
    if is_undoing(deleter) and deleter.f_globals["__name__"] in _MOCKS:
        original = deleter.f_locals["self"].temp_original
        if original is not deleter.f_globals["DEFAULT"]:
            setattr(holder, name, original)
            return
    delattr(holder, name)
