"""A private network for the Ray cluster. Run as a job, it only finds out whether one can be made."""

from __future__ import annotations

import ctypes
import fcntl
import os
import socket
import struct
from pathlib import Path

from ascend_compat.verify.inside.job import main

_NEW_NETWORK, _NEW_USER, _SET_FLAGS, _UP = 0x40000000, 0x10000000, 0x8914, 1


def isolate() -> None:
    """Move to a network that has only loopback. Call it before any thread starts.

    Ray listens on every interface without authentication, and no setting stops that for two nodes.
    """
    libc, user, group = ctypes.CDLL(None, use_errno=True), os.getuid(), os.getgid()
    if libc.unshare(_NEW_NETWORK):
        if libc.unshare(_NEW_NETWORK | _NEW_USER):
            raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
        for name, text in (
            ("setgroups", "deny"),
            ("uid_map", f"{user} {user} 1"),
            ("gid_map", f"{group} {group} 1"),
        ):
            Path("/proc/self", name).write_text(text)
    with socket.socket() as control:
        fcntl.ioctl(control, _SET_FLAGS, struct.pack("16sH22x", b"lo", _UP))


def is_isolated() -> bool:
    return len(Path("/proc/thread-self/net/route").read_text().splitlines()) <= 1


if __name__ == "__main__":
    isolate()
    main(is_isolated)
