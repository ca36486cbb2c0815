"""Finds the shim that adapts the very call which an error names."""

from __future__ import annotations

from collections.abc import Iterable

from ascend_compat.declare.mentions import named_parameters
from ascend_compat.logs.symptoms import Symptom
from ascend_compat.resolve.loading import Entry


def shim_for_the_call(shims: Iterable[Entry], symptom: Symptom) -> Entry | None:
    """This needs no history, so it also finds an argument that only a commit of vLLM main has."""
    if symptom.kind not in ("keyword", "required"):
        return None
    for entry in shims:
        for action in entry.shim.actions:
            if action.path == symptom.owner and set(symptom.names) <= set(named_parameters(action)):
                return entry
    return None
