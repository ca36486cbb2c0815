"""Makes the active shims part of vLLM's compile-cache key."""

from __future__ import annotations

from dataclasses import dataclass

from ascend_compat.apply.functions import CALL, replace
from ascend_compat.apply.step import Step
from ascend_compat.declare.actions import Action

VARIABLE = "ASCEND_COMPAT_FINGERPRINT"


@dataclass(eq=False, repr=False)
class CacheKey(Action):
    """Puts a digest of the shims into the key."""

    fingerprint: str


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
