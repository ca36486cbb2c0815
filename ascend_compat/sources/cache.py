"""The cache folder. An entry appears whole or not at all, so reading one takes no lock."""

from __future__ import annotations

import errno
import json
import os
import shutil
import sys
from collections.abc import Callable
from pathlib import Path

from ascend_compat.errors import CompatError

_MANIFEST = ".files.json"


def cache_dir() -> Path:
    if chosen := os.environ.get("ASCEND_COMPAT_CACHE"):
        return Path(os.path.expanduser(chosen)).absolute()
    if os.path.expanduser("~") == "~" and not os.environ.get("XDG_CACHE_HOME"):
        raise CompatError(
            "this user has no home folder to keep a cache in. Set ASCEND_COMPAT_CACHE to a folder."
        )
    from platformdirs import user_cache_path

    return user_cache_path("ascend-compat")


def cached(
    key: str, build: Callable[[Path], Path], vouch: Callable[[Path], bool] = lambda entry: True
) -> Path:
    """The entry called `key`. If it is absent or damaged, `build(scratch)` returns its new folder.

    `vouch` judges an entry that has no list of its files.
    """
    entry = cache_dir() / "sources" / key
    if _is_whole(entry, vouch):
        return entry
    from filelock import FileLock, Timeout

    work = entry.parent / ".work"
    work.mkdir(parents=True, exist_ok=True)
    lock = FileLock(work / f"{key}.lock")
    try:
        lock.acquire(timeout=0)
    except Timeout:
        print(f"Waiting for another process to fetch {key}", file=sys.stderr)
        lock.acquire()
    scratch = work / key
    try:
        if not _is_whole(entry, vouch):
            shutil.rmtree(scratch, ignore_errors=True)  # what a killed run left
            scratch.mkdir()
            made = build(scratch)
            (made / _MANIFEST).write_text(json.dumps(_sizes(made)), encoding="utf-8")
            shutil.rmtree(entry, ignore_errors=True)
            made.rename(entry)
    finally:
        shutil.rmtree(scratch, ignore_errors=True)
        lock.release()
    return entry


def _sizes(folder: Path) -> dict[str, int]:
    """Python rewrites bytecode as it sees fit, so that is left out."""
    files = (os.path.join(top, name) for top, _, names in os.walk(folder) for name in names)
    return {
        os.path.relpath(file, folder): os.lstat(file).st_size for file in files if not file.endswith(".pyc")
    }


def _is_whole(entry: Path, vouch: Callable[[Path], bool]) -> bool:
    """Cleaners of old files, full disks and restored CI caches all leave entries with parts missing."""
    if not (entry / _MANIFEST).exists():
        return any(entry.glob("*")) and vouch(entry)
    try:
        sizes = json.loads((entry / _MANIFEST).read_bytes())
        return all(os.lstat(f"{entry}/{name}").st_size == size for name, size in sizes.items())
    except (OSError, ValueError):
        return False


def explain_file_error(error: OSError) -> str:
    """The cause and the fix. Whatever writes outside the cache names its file, so no name means the cache."""
    full = error.errno in (errno.ENOSPC, errno.EDQUOT)
    if not (full or isinstance(error.filename, (str, Path))):
        return str(error)
    try:
        cache = cache_dir()
    except CompatError:  # this user has none
        cache = None
    file = Path(error.filename or cache or ".").absolute()
    # An error may also name a folder above the cache, which could not be made.
    if cache and (file.is_relative_to(cache) or (cache.is_relative_to(file) and not cache.is_dir())):
        if full:
            return (
                f"the disk that holds {cache} is full. A release needs up to 1 GB there while it is "
                "unpacked, and `verify` up to 8 GB for each torch. Free that much, or set "
                "ASCEND_COMPAT_CACHE elsewhere."
            )
        return (
            f"the cache in {cache} cannot be used: {error.strerror} ({file}). "
            "Set ASCEND_COMPAT_CACHE to a folder that you can write to."
        )
    if full:
        return f"the disk that holds {file.parent} is full. Free 100 MB there, or choose another folder."
    return f"cannot use {file}: {error.strerror}. Check the path, and your rights to it and to its folder."
