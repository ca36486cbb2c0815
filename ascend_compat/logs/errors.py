"""Finds the errors in a log, whatever prefixes its lines carry and however its processes interleave."""

from __future__ import annotations

import re
from collections import defaultdict, deque
from dataclasses import dataclass, field
from typing import BinaryIO, NamedTuple

from ascend_compat.logs import phrases
from ascend_compat.logs.lines import Blocks, plain_lines
from ascend_compat.logs.wrappers import inner_lines, like, unwrapped
from ascend_compat.redaction import redacted

_KEPT = 64  # of frames, of errors of one type, and of types: memory must not grow with the log
_PROCESSES = 4096
_SURVIVED = 10  # INFO lines after an error
_HARDY = 4  # a process logs a fatal error a few times over. One that logs more than this lives through them
_TRACEBACK = "Traceback (most recent call last)"
_DETAIL = 24  # lines after an error


class Frame(NamedTuple):
    file: str
    line: str
    function: str | None


@dataclass
class Error:
    type: str
    message: str
    line: int
    frames: tuple[Frame, ...] = ()  # outermost first
    code: str = ""  # the innermost frame's source line
    tolerated: bool = False  # logged as a warning, ignored, or handled
    progress: int = 0  # the INFO lines before it last occurred
    survived: bool = False  # the log goes on to a later failure
    detail: str = ""  # the lines after it

    def __str__(self) -> str:
        return ": ".join(filter(None, (self.type, self.message)))

    @property
    def files(self) -> list[str]:
        return [frame.file for frame in self.frames]

    @property
    def follows(self) -> bool:
        """Whether it says only that something else failed."""
        return bool(phrases.FOLLOW_ON.search(str(self)))


@dataclass
class _Process:
    open: bool = False  # inside a traceback
    ignored: bool = False
    indent: int = 0  # of its frames
    frames: deque[Frame] = field(default_factory=lambda: deque(maxlen=_KEPT))
    code: str | None = ""  # None while the next line may be a frame's source
    last: Error | None = None
    link: str = ""  # how the next exception relates to the last
    wants_detail: int = 0
    chain: int = 0  # the line at which the last exception's chain of causes began
    chains: int = 0  # how many it has logged


@dataclass
class _Seen:
    """An error, and where it last occurred."""

    error: Error
    process: _Process
    chain: int
    line: int

    def is_harmless(self, started: int) -> bool:
        """Whether the launch came up after it, and it was no more than a message."""
        return self.line < started and (self.error.tolerated or not self.error.frames)


@dataclass(frozen=True)
class Log:
    errors: list[Error]  # distinct; the likeliest root first
    facts: dict[str, str]  # the versions that it states
    skipped: int  # lines that were too long


def read_log(stream: BinaryIO, name: str) -> Log:
    blocks, reader, number = Blocks(stream, name), _Reader(), 0
    for block in blocks:
        words = [word for word in phrases.WORDS if word.encode() in block]
        if reader.busy or words:
            for offset, line in enumerate(plain_lines(block), 1):
                reader.progress += "INFO" in line
                if reader.busy or any(word in line for word in words):
                    reader.feed(line, number + offset)
        else:
            reader.progress += block.count(b"INFO")
        number += block.count(b"\n") + block.count(b"\r") - block.count(b"\r\n")
    found = [seen for kept in reader.errors.values() for seen in kept.values()]
    errors = _likeliest_first([seen for seen in found if not seen.is_harmless(reader.started)])
    if (
        reader.complaint
        and reader.complaint.line > reader.started
        and all(error.tolerated for error in errors)
    ):
        errors.append(reader.complaint)
    for error in errors:
        error.message, error.code, error.detail = map(redacted, (error.message, error.code, error.detail))
    return Log(errors, reader.facts, blocks.skipped)


def fatal_error(stream: BinaryIO, name: str) -> Error | None:
    """What ended a process that is known to have failed: the last exception that says something itself."""
    raised = (error for error in read_log(stream, name).errors if error.frames and not error.tolerated)
    return max(raised, key=lambda error: (not error.follows, error.line), default=None)


def _likeliest_first(found: list[_Seen]) -> list[Error]:
    """The first real error that the server did not outlive."""
    real = [seen for seen in found if seen.error.frames and not (seen.error.tolerated or seen.error.follows)]
    end = max((seen.error.progress for seen in real), default=0)
    last = max((seen.chain for seen in real), default=0)
    for seen in found:
        hardy = seen.process.chains > _HARDY and seen.chain < last
        seen.error.survived = hardy or end - seen.error.progress > _SURVIVED
    errors = (seen.error for seen in found)
    return sorted(errors, key=lambda e: (e.tolerated, e.follows, not e.frames, e.survived, e.line))


def _indent(text: str) -> int:
    return len(text) - len(text.lstrip())


class _Reader:
    def __init__(self) -> None:
        self.errors: dict[str, dict[tuple[str, bool, bool], _Seen]] = defaultdict(dict)
        self.complaint: Error | None = None
        self.facts: dict[str, str] = {}
        self.progress = 0
        self.started = 0  # the last line that says that a launch has come up
        self._prefix: re.Pattern[str] | None = None  # what stood before the last `Traceback`
        self.busy = 0  # lines for which to keep looking closely: a traceback may have been cut off
        self._processes: dict[str, _Process] = defaultdict(_Process)

    def feed(self, line: str, number: int) -> None:
        if (parts := inner_lines(line)) is not None:
            for part in parts:
                self.feed(part, number)
            return
        self.busy = max(self.busy - 1, 0)
        writer, text = unwrapped(line)
        if (place := text.find(_TRACEBACK)) > 0 and text[:place].strip():
            self._prefix = like(text[:place])
        if self._prefix and (prefix := self._prefix.match(text)):
            text = text[prefix.end() :]
        if phrases.STARTED.search(text):
            self.started = number
        if not text:
            return
        if len(self._processes) > _PROCESSES:
            self._processes.clear()
        process = self._processes[writer]
        if frame := phrases.FRAME.search(text):
            process.open, process.code, self.busy = True, None, 1000
            process.indent = _indent(text)
            process.frames.append(Frame(frame[1][-300:], frame[2], frame[3]))
        elif _TRACEBACK in text:
            process.open, self.busy = True, 1000
            process.frames.clear()
        elif "was the direct cause of" in text or "During handling of the above" in text:
            process.link = "cause" if "direct cause" in text else "context"
        elif "Exception ignored" in text:
            process.ignored = True
        else:
            self._other(process, line, text, number)

    def _other(self, process: _Process, line: str, text: str, number: int) -> None:
        if process.frames and _indent(text) > process.indent:  # source, or the carets under it
            process.code = text.strip()[:300] if process.code is None else process.code
        elif process.wants_detail and "Value error" in text:
            self._more(process, text)
        elif (
            found := (process.open and phrases.ANY_RAISED.match(text.lstrip()))
            or phrases.RAISED.search(text)
            or phrases.BARE.search(text)
        ):
            tolerated = process.ignored or bool(phrases.TOLERATED.search(line[: line.rfind(found[0])]))
            error = Error(found[1], (found[2] or "").strip(" |`")[:2000], number, tolerated=tolerated)
            self._raised(process, error)
        elif process.code is None:
            process.code = text.strip()[:300]
        elif process.wants_detail:
            self._more(process, text)
        else:
            self._plain(process.last, line, text, number)

    def _more(self, process: _Process, text: str) -> None:
        """pydantic says what is wrong on the lines after its error."""
        process.wants_detail -= 1
        if process.last and "For further" not in text:
            process.last.message += f" {text.strip().partition(' [type=')[0][:500]}"

    def _plain(self, last: Error | None, line: str, text: str, number: int) -> None:
        for earlier in filter(None, (last, self.complaint)):
            if number - earlier.line <= _DETAIL and len(earlier.detail) < 4000:
                earlier.detail += f"{text[:500]}\n"
        if (
            (not self.complaint or self.complaint.line < self.started)
            and phrases.COMPLAINT.search(line)
            and not phrases.TOLERATED.search(line)
        ):
            self.complaint = Error("", text.strip()[:2000], number)
            self.busy = max(self.busy, _DETAIL)
        for key, pattern in phrases.FACTS.items() if any(word in text for word in phrases.FACT_WORDS) else ():
            if found := re.search(pattern, text):
                self.facts[key] = found[1]

    def _raised(self, process: _Process, error: Error) -> None:
        if not process.open or error.type:  # another message can come between the lines of a traceback
            error.frames, error.code = tuple(process.frames), process.code or ""
            earlier = process.last
            if earlier and process.link == "context":
                wraps = error.follows or "'NoneType'" in error.message or earlier.message in error.message
                earlier.tolerated = earlier.tolerated or not wraps
            chain, chains = process.chain, process.chains
            if not process.link:
                chain = error.line
                if error.frames and not error.tolerated:
                    chains += 1
            detail = 2 * ("validation error" in error.message)
            vars(process).update(vars(_Process(last=error, wants_detail=detail, chain=chain, chains=chains)))
            few = len(self._processes) <= _KEPT
            self.busy = _DETAIL if few and not any(each.open for each in self._processes.values()) else 1000
        kept = self.errors[error.type if error.type in self.errors or len(self.errors) < _KEPT else ""]
        key = re.sub(r"\b\d+\b|0x\w+", "", error.message), error.tolerated, bool(error.frames)
        if key not in kept and len(kept) == _KEPT:  # the first are likely to be the root, and so are the last
            del kept[list(kept)[_KEPT // 2]]
        first = kept[key].error if key in kept and kept[key].error.tolerated <= error.tolerated else error
        first.progress = self.progress
        kept[key] = _Seen(first, process, process.chain, error.line)
