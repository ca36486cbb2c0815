"""The calls of a second engine, which join this process's trace as more threads."""

from __future__ import annotations

import threading
from typing import Any

from . import trace


def adopt(taken: dict[str, Any]) -> None:
    """Add what `trace.take` returned in another process."""
    numbers = [
        trace._stacks.setdefault(tuple(map(_frame, each)), len(trace._stacks)) for each in taken["stacks"]
    ]
    for calls in taken["threads"]:
        trace._calls[threading.Thread()] = [{**call, "stack": numbers[call["stack"]]} for call in calls]


def _frame(text: str) -> tuple[str, Any, int]:
    module, function, line = text.split(":")
    return module, _frame.__code__.replace(co_name=function), int(line)
