"""What has changed since a result was recorded: the pair's shims, or other code of ours."""

from __future__ import annotations

import functools
import zlib
from collections.abc import Mapping, Sequence

from ascend_compat.declare.setting import Setting
from ascend_compat.resolve.catalogue import fingerprint
from ascend_compat.resolve.loading import Entry
from ascend_compat.resolve.results import Record, Results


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


class ShimChanges:
    """The difference between two sets of `digests`."""

    def __init__(self, then: Mapping[str, str], now: Mapping[str, str]) -> None:
        self.edited: set[str] = set()
        self.widened: set[str] = set()
        """The edited shims that may now act where they did not."""
        for id in then.keys() | now.keys():
            (old_code, _, old_triggers), (code, _, triggers) = (
                each.get(id, "").partition(".") for each in (then, now)
            )
            if code != old_code:
                self.edited.add(id)
                if triggers not in ("", old_triggers):
                    self.widened.add(id)

    def affecting(self, record: Record) -> set[str]:
        """Return the changed shims that acted in the record's run, or might now."""
        return self.widened | self.edited.intersection(record.shims)


class Changes:
    """Compares a pair's records with the code of today. It reads a file only once it has to."""

    def __init__(self, results: Results, shims: Sequence[Entry]) -> None:
        self._results, self._shims = results, shims

    def since(self, record: Record) -> set[str]:
        """Return the shims, parts and files that have changed since this run, and could affect it."""
        own = (
            {word.partition("@")[0] for word in set(record.code.split()) - self._own_code}
            if record.code
            else ()
        )
        return {*record.outdated_by, *self.shims.affecting(record), *own}

    @functools.cached_property
    def shims(self) -> ShimChanges:
        if self._results.source == fingerprint(self._shims):
            return ShimChanges({}, {})
        return ShimChanges(self._results.shims, digests(self._shims))

    @functools.cached_property
    def _own_code(self) -> set[str]:
        from ascend_compat.resolve import own_code  # a native pair's launch never comes here

        return {f"{name}@{digest}" for name, digest in own_code.digests().items()}
