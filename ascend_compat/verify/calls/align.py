"""Walks two lists of calls side by side, and finds where they part."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from ascend_compat.declare.difference import Call, Difference
from ascend_compat.verify.calls.trace import DeviceCall, differing, form, is_tensor

_LOOK_AHEAD = 60  # how far to look for the place where the two sides agree again


class Mismatch(NamedTuple):
    """A place where the lists differ. A side is None if it lacks the call."""

    place: int
    native: DeviceCall | None
    ours: DeviceCall | None
    declared: tuple[str, ...] = ()
    """The ids of the declarations that cover it. It is a fault if there are none."""

    @property
    def parts(self) -> list[str]:
        """What differs between the two calls. Where a side lacks the call, that is `operator`."""
        return differing(self.native, self.ours) if self.native and self.ours else ["operator"]


def mismatches(
    native: Sequence[DeviceCall], ours: Sequence[DeviceCall], declared: Mapping[str, Difference]
) -> Iterator[Mismatch]:
    """Yield them in order."""
    added, removed, changed = (
        [(id, calls) for id, each in declared.items() for calls in getattr(each, kind)]
        for kind in ("added", "removed", "changed")
    )
    theirs = mine = 0
    while theirs < len(native) or mine < len(ours):
        old, new = _at(native, theirs), _at(ours, mine)
        parts = differing(old, new) if old and new else ["operator"]
        if old and new and not parts and _same_function(old, new):
            theirs, mine = theirs + 1, mine + 1
        elif parts and (ids := _covering_parts(changed, old, new, parts)):
            yield Mismatch(mine, old, new, ids)
            theirs, mine = theirs + 1, mine + 1
        elif ids := _covering(added, new):
            yield Mismatch(mine, None, new, ids)
            mine += 1
        elif ids := _covering(removed, old):
            yield Mismatch(mine, old, None, ids)
            theirs += 1
        elif not parts:  # this comes late, or a declared call could pass for an equal one from elsewhere
            theirs, mine = theirs + 1, mine + 1
        elif old and new and _alike(old, new):
            yield Mismatch(mine, old, new)
            theirs, mine = theirs + 1, mine + 1
        elif _is_lost(native[theirs : theirs + _LOOK_AHEAD], ours[mine : mine + _LOOK_AHEAD]):
            yield Mismatch(mine, old, None)
            theirs += 1
        else:
            yield Mismatch(mine, None, new)
            mine += 1


def _at(calls: Sequence[DeviceCall], place: int) -> DeviceCall | None:
    return calls[place] if place < len(calls) else None


def _names(calls: Call, call: DeviceCall | None) -> bool:
    return call is not None and call.operator in calls.operators and call.is_made_in(calls.made_in)


def _covering(declared: Sequence[tuple[str, Call]], call: DeviceCall | None) -> tuple[str, ...]:
    return tuple(id for id, calls in declared if _names(calls, call))[:1]


def _covering_parts(
    declared: Sequence[tuple[str, Call]], old: DeviceCall | None, new: DeviceCall | None, parts: list[str]
) -> tuple[str, ...]:
    """Return the declarations that together allow all of `parts` to differ, or nothing."""
    if "operator" in parts:
        return ()
    fitting = [(id, calls.arguments) for id, calls in declared if _names(calls, old) or _names(calls, new)]
    ids = [
        next(
            (id for id, allowed in fitting if part in allowed or part.removesuffix(".values") in allowed), ""
        )
        for part in parts
    ]
    return tuple(sorted(set(ids))) if all(ids) else ()


def _alike(old: DeviceCall, new: DeviceCall) -> bool:
    """Return whether these seem to be one call of the program, whatever has changed in it."""
    if old.operator != new.operator:
        return False
    theirs, mine = (
        [form(each) for each in call.arguments.values() if is_tensor(each)] for call in (old, new)
    )
    return _same_function(old, new) or (bool(theirs) and theirs == mine) or old.arguments == new.arguments


def _same_function(old: DeviceCall, new: DeviceCall) -> bool:
    return bool(old.stack) and new.is_made_in(old.stack[0].rpartition(":")[0])


def _is_lost(native: Sequence[DeviceCall], ours: Sequence[DeviceCall]) -> bool:
    """Decide whether the first native call is missing, or our first is added. It only affects the report."""
    for distance in range(1, len(native) + len(ours)):
        for lost in range(max(0, distance - len(ours) + 1), min(distance + 1, len(native))):
            if _alike(native[lost], ours[distance - lost]):
                return lost > 0
    return bool(native)
