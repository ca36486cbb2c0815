"""Reads the trace that the stand-in wrote, and says in which arguments two of its calls differ."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

#: How far the summary of a floating tensor may be from the native one, as a share of the tensor's norm.
TOLERANCE = {"float64": 1e-5, "float32": 1e-5, "float16": 1e-3, "bfloat16": 1e-3}
VALUES = ("values", "checksum", "summary", "extremes", "rows")


class DeviceCall(NamedTuple):
    operator: str
    arguments: dict[str, Any]
    stream: str | None
    """None is the default stream."""
    graph: str | None
    """`captured` or `replayed`, inside a graph."""
    stack: Sequence[str]
    """The lines of vLLM, the plugin and the shims that made it, innermost first, as `module:name:line`."""

    def is_made_in(self, function: str) -> bool:
        return any(line.rpartition(":")[0] == function for line in self.stack)


def threads_of(trace: dict[str, Any]) -> list[list[DeviceCall]]:
    """Return each thread's calls. The first thread is the one that runs the model."""
    return [
        [DeviceCall(**{**call, "stack": trace["stacks"][call["stack"]]}) for call in thread]
        for thread in trace["threads"]
    ]


def differing(native: DeviceCall, ours: DeviceCall) -> list[str]:
    """Return what differs: `operator`, `stream`, `graph`, or arguments, such as `self` or `self.values`."""
    if native.operator != ours.operator:
        return ["operator"]
    found = [name for name in ("stream", "graph") if getattr(native, name) != getattr(ours, name)]
    if native.arguments != ours.arguments:
        for name in {**native.arguments, **ours.arguments}:
            if parts := set(_parts(native.arguments.get(name), ours.arguments.get(name))):
                found.append(f"{name}.values" if parts == {"values"} else name)
    return found


def _parts(native: Any, ours: Any) -> Iterator[str]:
    """Yield `values` where only a tensor's values differ, and `form` for any other difference."""
    if isinstance(native, list) and isinstance(ours, list) and len(native) == len(ours):
        for pair in zip(native, ours, strict=True):
            yield from _parts(*pair)
    elif is_tensor(native) and is_tensor(ours) and form(native) == form(ours):
        if not _same_values(native, ours):
            yield "values"
    elif native != ours:
        yield "form"


def is_tensor(value: object) -> bool:
    return isinstance(value, dict) and "shape" in value


def form(value: Any) -> Any:
    """Return an argument without the values of its tensors."""
    if isinstance(value, list):
        return list(map(form, value))
    return {key: each for key, each in value.items() if key not in VALUES} if is_tensor(value) else value


def _same_values(native: dict[str, Any], ours: dict[str, Any]) -> bool:
    if any(native.get(key) != ours.get(key) for key in VALUES if key != "summary"):
        return False
    theirs, mine = native.get("summary", ()), ours.get("summary", ())
    if not theirs or not mine:
        return not theirs and not mine
    return bool(math.dist(theirs, mine) <= TOLERANCE.get(native["dtype"], 0) * theirs[0])
