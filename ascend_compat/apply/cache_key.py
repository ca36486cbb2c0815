"""Makes the active shims part of vLLM's compile-cache key."""

from __future__ import annotations

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass

from ascend_compat.apply.functions import CALL, replace
from ascend_compat.apply.step import Step
from ascend_compat.declare.actions import Action, Gate
from ascend_compat.resolve.catalogue import Entry
from ascend_compat.resolve.locate import data_path

VARIABLE = "ASCEND_COMPAT_FINGERPRINT"


@dataclass(frozen=True, eq=False)
class CacheKey(Action):
    fingerprint: str


def fingerprint(entries: Iterable[Entry]) -> str:
    digest = hashlib.sha256()
    for entry in entries:
        gates = [action.believes for action in entry.shim.actions if isinstance(action, Gate)]
        digest.update(f"{entry.id} {gates}".encode() + (entry.file.read_bytes() if entry.file else b""))
    for helper in sorted(data_path("shims").glob("v*/_*.py")):  # code that shims share
        digest.update(helper.read_bytes())
    return digest.hexdigest()[:16]


def register(step: Step, action: CacheKey) -> None:
    envs, name = step.owner()
    variables = vars(envs).get(name)
    if not isinstance(variables, dict):
        raise step.mismatch(f"there is no {name}")
    variables[VARIABLE] = lambda: action.fingerprint
    step.on_undo(lambda: variables.pop(VARIABLE, None))
    if "compute_hash" in vars(envs):  # these releases hash a fixed list, not every registered variable
        line = f"return {CALL} + {action.fingerprint!r}"
        replace(step, envs, "compute_hash", lambda body: body.lines.append(line))
