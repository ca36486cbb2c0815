"""Finds the cause in CANN's report of an error, whose first line says only that a call failed."""

from __future__ import annotations

import re

from ascend_compat.logs.errors import Error

_FROM_CANN = re.compile(
    r"\bERR\d{5}\b|\bE[A-Z]\d{4}\b|\bacl\w+ failed|call acl|(?i:inner error)|error code is \d"
)
#: Before a message stand its code, such as `EZ1001:` or `Execution_Error(EZ1008):`, a process and a time.
_HEAD = re.compile(r"(?:\s*(?:(?:\w+\()?E[A-Z\d]\d{4}\)?:?|\[PID: *\d+\]|[\d:.-]{19,}(?: +\(PID.*?\))?))+")
_PLACE = re.compile(r"\[(?:FUNC|FILE|LINE):[^\]]*\]")
_GENERIC = re.compile(
    r"(?i)inner error|failed to execute|(tiling|launch|call|run|execute)\S* .{0,40}fail|ERR\d{5}|^TraceBack"
)


def cann_cause(error: Error) -> str | None:
    """Return the first of CANN's own messages that is not generic, if the error is CANN's."""
    if not _FROM_CANN.search(f"{error}\n{error.detail}"):
        return None
    in_its_trace = False
    for line in error.detail.splitlines():
        head = _HEAD.match(line)
        text = _PLACE.sub("", line[head.end() if head else 0 :]).strip()
        is_canns = head or _PLACE.search(line) or (in_its_trace and line[:1].isspace())
        if is_canns and text and not _GENERIC.search(text):
            return text
        in_its_trace |= line.strip().startswith("TraceBack")
    return None
