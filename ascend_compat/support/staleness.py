"""Which of a pair's results still hold for the shims of today."""

from __future__ import annotations

import functools
import zlib
from collections.abc import Sequence

from ascend_compat.declare.setting import Setting
from ascend_compat.resolve.catalogue import fingerprint
from ascend_compat.resolve.loading import Entry
from ascend_compat.resolve.results import FAULTS, Results


def digests(shims: Sequence[Entry]) -> dict[str, str]:
    """For each shim, a digest of what it does, a dot, and a digest of the imports that set it off."""
    return {entry.id: _digest(entry) for entry in shims}


@functools.lru_cache(maxsize=1024)  # the matrix asks for each pair. A new catalogue has new entries
def _digest(entry: Entry) -> str:
    from ascend_compat.resolve.digest import digest  # parsing is slow, and a launch seldom needs it

    return f"{digest(entry.file) if entry.file else ''}.{_triggers(entry)}"


def _triggers(entry: Entry) -> str:
    """Empty for a shim that acts only on outdated settings, which no feature uses."""
    modules = {action.trigger for action in entry.shim.actions if not isinstance(action, Setting)}
    return f"{zlib.crc32(' '.join(sorted(modules)).encode()) & 0xFFFF:04x}" if modules else ""


def stale(results: Results, shims: Sequence[Entry]) -> dict[str, list[str]]:
    """Each outdated result, with the shims that outdate it: they acted in its run, or might now.

    A fault is never outdated. Only a new pass replaces it.
    """
    if not results.features or results.source == fingerprint(shims):
        return {}
    then, now = results.shims, digests(shims)
    edited, widened = set(), set()
    for id in then.keys() | now.keys():
        (old_code, _, old_triggers), (code, _, triggers) = (
            each.get(id, "").partition(".") for each in (then, now)
        )
        if code != old_code:
            edited.add(id)
            if triggers not in ("", old_triggers):
                widened.add(id)
    causes = {
        id: sorted(widened | edited & set(each.shims))
        for id, each in {**results.features, **results.gained}.items()
        if each.expected and each.result not in FAULTS
    }
    return {id: each for id, each in causes.items() if each}
