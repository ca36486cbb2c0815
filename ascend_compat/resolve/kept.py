"""The results of a user's own `verify`, which count at the next launch of the same code."""

from __future__ import annotations

import os
import zlib
from collections.abc import Sequence
from pathlib import Path

from ascend_compat.resolve.identify import Install
from ascend_compat.resolve.loading import Entry
from ascend_compat.resolve.results import Results, read_results, results_file


def state_home() -> str:
    """A known fault must outlast the programs that clean caches, so the default is not the cache."""
    return os.environ.get("XDG_STATE_HOME") or os.path.expanduser("~/.local/state")


def kept_folder() -> Path:
    return Path(os.path.expanduser(os.environ.get("ASCEND_COMPAT_CACHE") or f"{state_home()}/ascend-compat"))


def kept_file(plugin: Install, vllm: Install, local: Sequence[Entry] = ()) -> Path:
    """A release is named by its number, and any other code by its fingerprint.

    What was found with `local` shims has a file of its own, since it says nothing of a launch without them.
    """
    ours, theirs = (str(each.release) if each.exact else each.code for each in (plugin, vllm))
    if local:
        theirs += f"-with-{zlib.crc32(b''.join(entry.source for entry in local)):08x}"
    return results_file(kept_folder(), ours, theirs)


def kept_results(plugin: Install, vllm: Install, local: Sequence[Entry] = ()) -> Results:
    """A pair that is known only from the matrix, with no code on disk, has none."""
    return (plugin.code and vllm.code and read_results(kept_file(plugin, vllm, local))) or Results()
