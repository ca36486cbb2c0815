"""Loads the declared differences, one from each module of the `differences` folder."""

from __future__ import annotations

import functools
from collections.abc import Mapping
from dataclasses import replace

from packaging.version import Version

from ascend_compat.declare.difference import Difference
from ascend_compat.resolve.loading import execute
from ascend_compat.resolve.locate import data_path
from ascend_compat.switches import as_id


@functools.cache
def all_declared() -> Mapping[str, Difference]:
    files = {as_id(file.stem): file for file in sorted(data_path("differences").glob("[a-z]*.py"))}
    return {id: execute(f"ascend_compat.differences.{id}", file).DIFFERENCE for id, file in files.items()}


def declared_between(native: str, ours: str | None, chip: str | None = None) -> dict[str, Difference]:
    """Return the changes between two releases of vLLM. They are turned round if ours is the older.

    `ours` is None for a commit of main, which may have any change that came after the native release.
    """
    on_chip = {id: each for id, each in all_declared().items() if each.chip in (None, chip)}
    always = {id: each for id, each in on_chip.items() if each.since is None}
    first = {id: Version(each.since) for id, each in on_chip.items() if each.since}
    if ours is None:
        return always | {id: on_chip[id] for id, since in first.items() if since > Version(native)}
    older, newer = sorted(map(Version, (native, ours)))
    between = {id: on_chip[id] for id, since in first.items() if older < since <= newer}
    if newer != Version(ours):
        between = {id: replace(each, added=each.removed, removed=each.added) for id, each in between.items()}
    return always | between
