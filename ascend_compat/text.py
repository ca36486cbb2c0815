"""Text as people save it: UTF-8, UTF-16, UTF-32 or GBK."""

from __future__ import annotations

from charset_normalizer import from_bytes

_ENCODINGS = ["utf_8", "gb18030", "utf_16", "utf_16_be", "utf_16_le", "utf_32"]


def encoding_of(data: bytes) -> str:
    """Damaged text counts as UTF-8."""
    match = from_bytes(data, cp_isolation=_ENCODINGS, threshold=1, preemptive_behaviour=False).best()
    return match.encoding if match else "utf_8"


def decode(data: bytes) -> str:
    return data.decode(encoding_of(data), "replace")
