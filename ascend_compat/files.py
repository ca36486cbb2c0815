"""The one way in which a file is replaced."""

from __future__ import annotations

import contextlib
import os
import stat
import threading
from pathlib import Path


def write_whole(file: Path, content: str | bytes | bytearray) -> None:
    """Replace the file in one step, so that a reader or a crash never meets half of it.

    Text is written as UTF-8. A symbolic link stays a link, and the file keeps its mode. Missing folders are
    made. An OSError names the file, which Python's own does not when a disk is full.
    """
    target = Path(os.path.realpath(file))
    draft = target.with_name(f".{target.name}.{os.getpid()}-{threading.get_ident()}")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with draft.open("wb") as out:
            if target.exists():
                os.fchmod(out.fileno(), stat.S_IMODE(target.stat().st_mode))
            out.write(content.encode() if isinstance(content, str) else content)
            out.flush()
            os.fsync(out.fileno())
        draft.replace(target)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(target)) from None
    finally:
        with contextlib.suppress(OSError):  # it has become the file, or was never made
            draft.unlink()
