"""Reads a log of any size, a block at a time."""

from __future__ import annotations

import codecs
import itertools
import re
from collections.abc import Iterator
from typing import BinaryIO

from ascend_compat.errors import CompatError
from ascend_compat.text import encoding_of

LINE_LIMIT = 65_536  # bytes
_BLOCK = LINE_LIMIT  # no larger, so that only a line that spans blocks can be too long
_CONTROL = bytes([*range(1, 7), *range(14, 27), *range(28, 32)])
# On its way through a clipboard or a log collector, the escape character is often spelt out or lost.
_COLOUR = re.compile(
    r"(?:\x1b|\^\[|␛|\\x1b|\\u001b|\\033|#033|\ufffd)\[[\d;?]*[A-Za-z]|\[\d\d?(?:;\d+)*m(?![\w:/]*\])"
)


def plain_lines(block: bytes) -> list[str]:
    """Without colour codes. Bytes that are not UTF-8 become the replacement character."""
    text = block.decode(errors="replace")
    for odd, plain in (("\ufeff", ""), ("\xa0", " "), ("\r\n", "\n"), ("\r", "\n")):
        text = text.replace(odd, plain)
    return _COLOUR.sub("", text).split("\n")


class Blocks:
    """Runs of whole lines, in UTF-8. A line past the limit is left empty, and counted."""

    def __init__(self, stream: BinaryIO, name: str) -> None:
        self._stream, self._name = stream, name
        self.skipped = 0

    def __iter__(self) -> Iterator[bytes]:
        rest, too_long, blank = b"", False, True
        for chunk in itertools.chain(self._chunks(), [b"\n"]):
            blank = blank and not chunk.removeprefix(codecs.BOM_UTF8).strip(b" \t\r\n")
            # A progress bar ends its lines with a bare CR. One at a block's end may belong to a CRLF.
            last = max(chunk.rfind(b"\n"), chunk.rfind(b"\r", 0, -1))
            first = min((at for at in (chunk.find(b"\n"), chunk.find(b"\r")) if at >= 0), default=len(chunk))
            if len(rest) + first > LINE_LIMIT and not too_long:
                too_long = True
                self.skipped += 1
            if last >= 0:
                yield chunk[first : last + 1] if too_long else rest + chunk[: last + 1]
                rest, too_long = chunk[last + 1 :], False
            else:
                rest = b"" if too_long else rest + chunk
        if blank:
            raise CompatError(f"{self._name} is empty. Give a file with the traceback or log, or pipe it in.")

    def _chunks(self) -> Iterator[bytes]:
        start = self._stream.read(_BLOCK)
        encoding = encoding_of(start)
        wide = encoding if encoding != "utf-8-sig" else None  # a newline is not one byte
        sample = start.decode(wide, "replace").encode() if wide else start
        if len(sample) - len(sample.translate(None, _CONTROL)) > len(sample.replace(b"\0", b"")) // 25:
            raise CompatError(
                f"{self._name} is binary, not a text log. If it is compressed, pipe it in through zcat."
            )
        chunks = itertools.chain([start], iter(lambda: self._stream.read(_BLOCK), b""))
        recoded = (text.encode() for text in codecs.iterdecode(chunks, wide, "replace")) if wide else chunks
        return (
            chunk.replace(b"\0", b"") for chunk in recoded
        )  # a log that was truncated while open has them
