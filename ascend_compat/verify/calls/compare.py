"""Compares the traces of two launches, rank by rank and thread by thread."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from itertools import zip_longest
from typing import Any

from ascend_compat.declare.difference import Difference
from ascend_compat.verify.calls import Calls
from ascend_compat.verify.calls.align import Mismatch, mismatches
from ascend_compat.verify.calls.report import describe
from ascend_compat.verify.calls.trace import DeviceCall, form, threads_of

#: The trace of each rank, by the name of a part of the launch: its start-up, or one feature's requests.
Traces = Mapping[str, Sequence[dict[str, Any]]]

_MOST_REPORTED = 20
_MOST_EXAMINED = 2000  # traces that have parted for good would take minutes to walk


def compare(native: Traces, ours: Traces, declared: Mapping[str, Difference]) -> Calls:
    """Compare all parts of `ours`. Undeclared differences of one kind, from one line, are reported once."""
    used: set[str] = set()
    undeclared = 0
    faults: dict[object, str] = {}
    for where, found in _walk(native, ours, declared):
        used.update(found.declared)
        if not found.declared and (kind := _kind(found)) not in faults:
            faults[kind] = describe(found, where)
        undeclared += not found.declared
        if len(faults) == _MOST_REPORTED or undeclared == _MOST_EXAMINED:
            break
    count = sum(len(thread) for ranks in ours.values() for trace in ranks for thread in trace["threads"])
    return Calls(count, tuple(sorted(used)), tuple(faults.values()))


def _walk(native: Traces, ours: Traces, declared: Mapping[str, Difference]) -> Iterator[tuple[str, Mismatch]]:
    captured: dict[str, tuple[str, ...]] = {}
    for part, ranks in ours.items():
        for rank, traces in enumerate(zip(native[part], ranks, strict=True)):
            for thread, (theirs, mine) in enumerate(zip_longest(*map(threads_of, traces), fillvalue=[])):
                where = f"{part}, on rank {rank}{f', thread {thread}' if thread else ''}"
                for found in mismatches(theirs, mine, declared):
                    yield where, _as_when_captured(found, captured)


def _as_when_captured(found: Mismatch, captured: dict[str, tuple[str, ...]]) -> Mismatch:
    """A replay has no Python around its calls, so a declaration of a captured call covers its replays too."""
    calls = found.native, found.ours
    (graph, *_) = (call.graph for call in calls if call)
    forms = [call and _form_in_a_graph(call) for call in calls]
    kind = repr([found.parts, forms])
    if graph == "captured" and found.declared:
        captured[kind] = found.declared
    if graph == "replayed" and not found.declared:
        return found._replace(declared=captured.get(kind, ()))
    return found


def _form_in_a_graph(call: DeviceCall) -> object:
    """A replayed call that makes a tensor names the stand-in's own device, and not the card."""
    return call.operator, form([value for name, value in call.arguments.items() if name != "device"])


def _kind(found: Mismatch) -> object:
    if all(part.endswith(".values") for part in found.parts):
        return "values"  # the first such difference spreads to every later call
    return tuple(call and (call.operator, *call.stack[:2]) for call in (found.native, found.ours))
