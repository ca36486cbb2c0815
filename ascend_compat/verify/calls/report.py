"""Puts a difference between two traces into words."""

from __future__ import annotations

from typing import Any

from ascend_compat.verify.calls.align import Mismatch
from ascend_compat.verify.calls.trace import DeviceCall, is_tensor

_FACTS = ("strides", "format", "values", "checksum", "extremes", "rows")
_PACKAGES = {"vllm.": "vLLM", "vllm_ascend.": "plugin", "ascend_compat.": "shim"}


def describe(found: Mismatch, where: str) -> str:
    """Return one line that says what differs, then both calls, each with the lines that made it."""
    native, ours = found.native, found.ours
    if native and ours:
        what = f"{ours.operator} differs in {', '.join(found.parts)}"
    elif ours:
        what = f"{ours.operator} is added"
    else:
        assert native
        what = f"{native.operator} is missing"
    lines = [f"device call {found.place + 1} of {where}: {what}"]
    for side, call in (("native pair", native), ("this pair", ours)):
        if call:
            lines += [f"  {side}: {_call(call)}", *(f"    {line}" for line in _lines(call))]
    return "\n".join(lines)


def _call(call: DeviceCall) -> str:
    arguments = ", ".join(f"{name}={_value(value)}" for name, value in call.arguments.items())
    stream = f" on {call.stream}" if call.stream else ""
    return f"{call.operator}({arguments}){stream}{f', {call.graph} in a graph' if call.graph else ''}"


def _value(value: Any) -> str:
    if isinstance(value, list):
        return f"[{', '.join(map(_value, value))}]"
    if not is_tensor(value):
        return str(value)
    facts = [f"{value['dtype']}{value['shape']}"]
    if "on_host" in value:
        facts.append("on the host")
    facts += [f"{key} {value[key]}" for key in _FACTS if key in value]
    if "summary" in value:
        facts.append("norm {:.6g}, projections {:.6g} and {:.6g}".format(*value["summary"]))
    return f"<{', '.join(facts)}>"


def _lines(call: DeviceCall) -> list[str]:
    """Return the innermost line of vLLM, of the plugin and of a shim, in the order of the call stack."""
    lines: dict[str, str] = {}
    for line in call.stack:
        function, _, number = line.rpartition(":")
        title = next(title for prefix, title in _PACKAGES.items() if line.startswith(prefix))
        lines.setdefault(title, f"{title}: {function}, line {number}")
    return list(lines.values())
