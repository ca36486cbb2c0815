"""The cache folder. An entry is either absent or whole, so reading one takes no lock."""

from __future__ import annotations

import os
import shutil
import sys
from collections.abc import Callable
from pathlib import Path


def cache_dir() -> Path:
    if chosen := os.environ.get("ASCEND_COMPAT_CACHE"):
        return Path(chosen).expanduser().absolute()
    from platformdirs import user_cache_path

    return user_cache_path("ascend-compat")


def cached(key: str, build: Callable[[Path], Path]) -> Path:
    """The entry called `key`. If it is absent, `build(scratch)` returns the folder that becomes it."""
    entry = cache_dir() / "sources" / key
    if entry.is_dir():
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
        if not entry.is_dir():
            shutil.rmtree(scratch, ignore_errors=True)  # what a killed run left
            scratch.mkdir()
            build(scratch).rename(entry)
    finally:
        shutil.rmtree(scratch, ignore_errors=True)
        lock.release()
    return entry
