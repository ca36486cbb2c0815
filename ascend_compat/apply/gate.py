"""What the plugin's `vllm_version_is` answers."""

from __future__ import annotations

import sys
from collections.abc import Callable
from types import ModuleType
from typing import Any

from ascend_compat.apply.relocation import compute
from ascend_compat.apply.step import Step
from ascend_compat.declare.actions import Gate


def gate(step: Step, action: Gate) -> None:
    module, name = step.owner()
    if name not in vars(module):
        raise step.mismatch(f"there is no {name}")
    answer = _answering(action.believes)
    if action.within in (None, module.__name__):
        step.set(module, name, answer)
        return

    # Modules copy the function with `from ... import` and call it while they load, so each is handed its own.
    others = vars(type(module)).get(name)
    applied = [True]
    step.on_undo(applied.clear)

    def for_module(asker: str | None) -> Any:
        if applied and asker == action.within:
            return answer
        return others.fget.for_module(asker) if others else vars(module)[name]

    def read(_: ModuleType) -> Any:
        return for_module(sys._getframe(1).f_globals.get("__name__"))

    vars(read)["for_module"] = for_module
    compute(step, module, name, property(read, lambda _, value: vars(module).update({name: value})))


def _answering(believes: str | None) -> Callable[[str], bool]:
    short = believes and believes.removesuffix(".0")
    spellings = (believes, f"v{believes}", short, f"v{short}") if believes else ()

    def vllm_version_is(target_vllm_version: str) -> bool:
        return target_vllm_version in spellings

    # The plugin's function is cached, and this one is not.
    vars(vllm_version_is)["cache_clear"] = lambda: None
    return vllm_version_is
