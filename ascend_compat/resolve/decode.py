"""Text as people save and paste it: UTF-8, UTF-16 or GBK, any line ending, with or without colour codes."""

from __future__ import annotations

import codecs
import re

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
# On its way through a clipboard or a log collector, the escape character is often spelt out or lost.
_COLOUR = re.compile(
    r"(?:\x1b|\^\[|␛|\\x1b|\\u001b|\\033|#033|\ufffd)\[[\d;?]*[A-Za-z]|\[\d\d?(?:;\d+)*m(?![\w:/]*\])"
)


def wide_encoding(start: bytes) -> str | None:
    """UTF-16 or UTF-32, judged by a file's first bytes. None where a newline is one byte."""
    for mark, encoding in _MARKS:
        if start.startswith(mark):
            return encoding
    even, odd = start[::2].count(0), start[1::2].count(0)
    if max(even, odd) > max(len(start) // 8, 8 * min(even, odd)):
        return "utf-16-be" if even > odd else "utf-16-le"
    return None


def decode(data: bytes) -> str:
    """A whole file."""
    wide = wide_encoding(data[:4096])
    return decode_lines(data.decode(wide, "replace").encode() if wide else data)


def decode_lines(data: bytes) -> str:
    """Whole lines in UTF-8 or GBK. A log can hold both, from different programs."""
    try:
        text = data.decode()
    except UnicodeDecodeError:
        text = "".join(map(_decode_line, data.splitlines(keepends=True)))
    for odd, plain in (("\ufeff", ""), ("\0", ""), ("\xa0", " "), ("\r\n", "\n"), ("\r", "\n")):
        text = text.replace(odd, plain)
    return _COLOUR.sub("", text)


def _decode_line(line: bytes) -> str:
    for encoding in ("utf-8", "gb18030"):
        try:
            return line.decode(encoding)
        except UnicodeDecodeError:
            continue
    return line.decode(errors="replace")
