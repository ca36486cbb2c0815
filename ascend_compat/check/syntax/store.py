"""Keeps what was computed from a package's text, in one file for each package's folder."""

from __future__ import annotations

import hashlib
import os
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from ascend_compat.files import write_whole
from ascend_compat.resolve import statements

T = TypeVar("T")
_SIZE = 16  # of a digest


def digest(content: bytes | memoryview) -> bytes:
    return hashlib.sha256(content).digest()[:_SIZE]


class Store:
    """The code of this stage is part of the folder's name, so no result outlives the code that made it."""

    def __init__(self, folder: Path) -> None:
        here = Path(__file__).parent
        others = here.with_name("conventions.py"), Path(statements.__file__)
        code = b"".join(map(Path.read_bytes, [*sorted(here.glob("*.py")), *others]))
        self.folder = folder / digest(code + sys.version.encode()).hex()
        self.results: dict[bytes, Any] = {}
        """Of this run, for all packages: most of the old vLLM is in the new one too."""


class PackageCache:
    """One package's results, each under the digest of what it was computed from.

    A damaged file is computed again, and a cache that cannot be written only costs time.
    """

    def __init__(self, store: Store, package_dir: Path) -> None:
        self._file = store.folder / f"{package_dir.name}-{digest(os.fsencode(package_dir)).hex()}"
        self._results = store.results
        self._stored: dict[bytes, msgspec.Raw] = {}
        self._used: set[bytes] = set()
        self._changed = False
        with suppress(OSError):
            # Each commit is in a folder of its own, and has most of the code of the one before.
            others = store.folder.glob(f"{package_dir.name}-*")
            nearest = (
                self._file if self._file.exists() else max(others, key=os.path.getmtime, default=self._file)
            )
            content = memoryview(nearest.read_bytes())
            self._changed = nearest != self._file
            if digest(content[_SIZE:]) == content[:_SIZE]:
                self._stored = msgspec.msgpack.decode(content[_SIZE:], type=dict[bytes, msgspec.Raw])

    def get(self, kind: type[T], source: bytes, compute: Callable[[], T]) -> T:
        """Different computations of one `kind` need different sources."""
        key = kind.__name__.encode() + digest(source)
        if key not in self._results:
            stored = self._stored.get(key)
            self._results[key] = msgspec.msgpack.decode(stored, type=kind) if stored else compute()
        self._used.add(key)
        self._changed |= key not in self._stored
        result: T = self._results[key]
        return result

    def note_growth(self) -> None:
        """Say that a result has been added to in place."""
        self._changed = True

    def save(self) -> None:
        if not self._changed:
            return
        # What this run did not need may serve another plugin, unless it is mostly that of edits long past.
        kept = self._stored if len(self._stored) < 3 * len(self._used) else {}
        with suppress(OSError, RecursionError):
            content = bytearray(_SIZE)  # the digest's place: to put it in front later would copy it all
            results = kept | {key: self._results[key] for key in self._used}
            msgspec.msgpack.Encoder().encode_into(results, content, _SIZE)
            content[:_SIZE] = digest(memoryview(content)[_SIZE:])
            write_whole(self._file, content)
