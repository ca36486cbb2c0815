"""Reads text as people save it, and shows it without letting it act on a terminal."""

from __future__ import annotations

import codecs
import re

# UTF-32's little-endian mark starts with UTF-16's, so it comes first.
_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
# Control characters other than tab and newline, and those that reverse the direction of a line.
_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
HOW_TO_CONVERT = "If it is in GBK, convert it with: iconv -f GBK -t UTF-8"


def encoding_of(data: bytes) -> str:
    """The encoding that a byte-order mark names. Without a mark it is UTF-8."""
    return next((name for mark, name in _MARKS.items() if data.startswith(mark)), "utf-8-sig")


def visible(text: str) -> str:
    """The text with each control character spelled out, such as `\\x1b`."""
    return _CONTROL.sub(lambda found: ascii(found[0])[1:-1], text)
