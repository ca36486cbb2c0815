"""Every shim: ours, other packages' and the user's. Of ours, only those that are asked for are loaded."""

from __future__ import annotations

import hashlib
import os
import sys
import zlib
from collections.abc import Callable, Collection, Iterable
from pathlib import Path
from typing import Any, NamedTuple

from ascend_compat.declare.actions import Gate
from ascend_compat.declare.shim import Span
from ascend_compat.errors import CompatError, ShimError
from ascend_compat.resolve import extensions, index, loading, local
from ascend_compat.resolve.extensions import GROUP
from ascend_compat.resolve.loading import Entry
from ascend_compat.resolve.locate import data_path
from ascend_compat.switches import BUILT_IN, as_id

SHARED = "shared"  # the folder for code that several shims use
Foreign = extensions.Extension | local.LocalShim


class Listing(NamedTuple):
    """Our shims' files, as they are on disk."""

    files: dict[str, list[str]]
    """The file names in each release's folder."""
    sizes: str
    """A stamp of the names and sizes. It is a wheel's, since installing one does not keep times."""
    times: str
    """A stamp that also changes with any edit."""
    last_edit: int
    """The latest modification time, in nanoseconds."""


def load_catalogue(
    wanted: Callable[[Span], bool] = lambda span: True, skip: Collection[str] = ()
) -> list[Entry]:
    """The shims whose ranges are wanted, oldest vLLM first. Later shims wrap earlier ones.

    One that `skip` names is left out if it cannot be loaded. Raises CompatError if `skip` names no shim.
    """
    loading.refuse_reentry()
    listing = list_files()
    theirs: list[Foreign] = [*extensions.declared(), *local.declared()]
    folder, first_load = data_path("shims"), GROUP not in sys.modules
    if first_load:  # in a checkout, the folder is beside the package
        loading.execute(GROUP, folder / "__init__.py")
    if theirs or skip:
        _check_ids(listing, theirs, skip)
    stored = _current_index(listing)
    if stored is None:
        stored = index_of(listing, skip)
        if first_load and not skip:  # a module that was loaded earlier may be older than its file
            index.store(folder, listing.times, stored)
    chosen = [name for *span, names in stored["spans"] if wanted(Span(*span)) for name in names.split()]
    entries = [_load(name) for name in sorted(chosen, key=_order)]
    for extension in theirs:
        entries += [
            entry for entry in _unless_skipped(extension.load, extension.id, skip) if wanted(entry.shim.span)
        ]
    return entries


def list_files() -> Listing:
    root, files, sizes, times, last_edit = data_path("shims"), {}, [], 0, 0
    for folder in sorted(name for name in os.listdir(root) if name[0] == "v" and name[1:2].isdigit()):
        handle = os.open(root / folder, os.O_RDONLY)  # spares each `stat` the walk from the root
        try:
            names = sorted(
                name for name in os.listdir(handle) if name.endswith(".py") and name[0] not in "_."
            )
            stats = [os.stat(name, dir_fd=handle) for name in names]
        finally:
            os.close(handle)
        files[folder] = names
        sizes.append(f"{folder} {' '.join(names)} {hash(tuple([stat.st_size for stat in stats]))}")
        times += sum([stat.st_ctime_ns for stat in stats])
        last_edit = max([last_edit, *[stat.st_mtime_ns for stat in stats]])
    stamp = f"{zlib.crc32(os.fsencode(' '.join(sizes))):08x}"
    return Listing(files, stamp, f"{stamp} {times}", last_edit)


def _current_index(listing: Listing) -> dict[str, Any] | None:
    """The stored index, unless a shim has changed since it was made."""
    folder = data_path("shims")
    stored = index.recall(folder, listing.sizes, listing.times)
    if not isinstance(stored, dict):
        return None
    # An edit may keep a file's size. pip writes the index after the shims, so only an edited shim is newer.
    if listing.last_edit > index.written_at(folder):
        if stored["checksum"] != _checksum(listing):
            return None
        index.store(folder, listing.sizes, stored)  # the next launch need not read every file
    return stored


def _checksum(listing: Listing) -> int:
    root = data_path("shims")
    paths = (root / folder / name for folder, names in listing.files.items() for name in names)
    return zlib.crc32(b"".join(map(Path.read_bytes, paths)))


def index_of(listing: Listing, skip: Collection[str] = ()) -> dict[str, Any]:
    """Loads every shim. `spans` has a row for each set of ranges, ending with its shims as `folder.name`."""
    _check_ids(listing, (), ())
    checksum = _checksum(listing)
    names: dict[Span, list[str]] = {}
    for name in (f"{folder}.{file[:-3]}" for folder, files in listing.files.items() for file in files):
        for entry in _unless_skipped(lambda: _load(name), as_id(name.partition(".")[2]), skip):  # noqa: B023
            names.setdefault(entry.shim.span, []).append(name)
    return {"checksum": checksum, "spans": [[*span, " ".join(each)] for span, each in names.items()]}


def _load(name: str) -> Entry:
    folder, _, stem = name.partition(".")
    return loading.load_entry(as_id(stem), f"{GROUP}.{name}", data_path("shims") / folder / f"{stem}.py")


def _order(name: str) -> tuple[list[int], str]:
    folder, _, stem = name.partition(".")
    return loading.release_of_folder(folder), f"{stem}.py"


def _unless_skipped(load: Callable[[], Entry], id: str, skip: Collection[str]) -> list[Entry]:
    try:
        return [load()]
    except ShimError as error:
        if as_id(id) in skip:
            return []
        raise ShimError(
            f"{str(error).rstrip('.')}. To go on without it, set ASCEND_COMPAT_SKIP={id}."
        ) from None


def _check_ids(listing: Listing, theirs: Iterable[Foreign], skip: Collection[str]) -> None:
    places = [
        (as_id(file[:-3]), f"shims/{folder}/{file}")
        for folder, files in listing.files.items()
        for file in files
    ]
    known = {BUILT_IN, *(id for id, _ in places)}
    if BUILT_IN in skip:  # the user's shims then stand in for ours, and may have their names
        places = []
    seen: dict[str, str] = {}
    for id, place in [*places, *((as_id(each.id), each.place) for each in theirs)]:
        if id in seen:
            raise ShimError(f"{place}: the id {id} is taken by {seen[id]}. Rename one of them.")
        seen[id] = place
    if unknown := set(skip) - known - seen.keys():
        raise CompatError(
            f"ASCEND_COMPAT_SKIP names no shim called {', '.join(sorted(unknown))}. "
            "`ascend-compat doctor` lists the active ones when the variable is unset."
        )


def fingerprint(entries: Iterable[Entry]) -> str:
    """A digest of the shims as they are on disk."""
    digest = hashlib.sha256()
    for entry in entries:
        gates = [action.believes for action in entry.shim.actions if isinstance(action, Gate)]
        digest.update(f"{entry.id} {gates}".encode() + entry.source)
    for helper in sorted((data_path("shims") / SHARED).glob("*.py")):
        digest.update(helper.read_bytes())
    return digest.hexdigest()[:16]
