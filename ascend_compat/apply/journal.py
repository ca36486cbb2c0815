"""Every change made to another module, and how to take it back."""

from __future__ import annotations

import abc
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

ABSENT: Any = object()


@dataclass(eq=False, repr=False)
class _Change:
    """An entry that was replaced, or a function that takes back something else."""

    cause: object
    owner: Any = None
    name: str = ""
    previous: Any = ABSENT
    value: Any = ABSENT
    revert: Callable[[], object] | None = None


class Journal:
    def __init__(self) -> None:
        self._changes: list[_Change] = []

    def set(self, cause: object, owner: Any, name: str, value: Any) -> None:
        """Change a class or module, remembering the raw entry: `getattr` would unwrap a staticmethod."""
        change = _Change(cause, owner, name, vars(owner).get(name, ABSENT), value)
        _write(owner, name, value)
        self._changes.append(change)

    def on_undo(self, cause: object, revert: Callable[[], object]) -> None:
        self._changes.append(_Change(cause, revert=revert))

    def undo(self, chosen: Callable[[Any], bool]) -> None:
        """Take back, newest first, the changes whose cause is chosen."""
        for change in [change for change in reversed(self._changes) if chosen(change.cause)]:
            self._changes.remove(change)
            if change.revert:
                change.revert()
            elif vars(change.owner).get(change.name, ABSENT) is change.value:
                _write(change.owner, change.name, change.previous)
            else:  # whoever replaced it since keeps theirs
                for later in self._changes:
                    same_place = later.owner is change.owner and later.name == change.name
                    if same_place and later.previous is change.value:
                        later.previous = change.previous


def _write(owner: Any, name: str, value: Any) -> None:
    if not isinstance(owner, type):  # straight into the namespace: a relocated module forwards `setattr`
        if value is ABSENT:
            del vars(owner)[name]
        else:
            vars(owner)[name] = value
        return
    if value is ABSENT:
        delattr(owner, name)
    else:
        setattr(owner, name, value)
    if isinstance(owner, abc.ABCMeta):
        for cls in family(owner):  # update_abstractmethods does not recurse
            abc.update_abstractmethods(cls)


def family(cls: type) -> list[type]:
    """A class and all its subclasses, each after its bases."""
    found = [cls]
    for member in found:
        subclasses: list[type] = type.__subclasses__(member)
        found += [subclass for subclass in subclasses if subclass not in found]
    return sorted(found, key=lambda member: len(member.__mro__))
