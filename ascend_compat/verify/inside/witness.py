"""Records what a worker really did, so that a scenario cannot pass without reaching the code it is about."""

from __future__ import annotations

import os
import sys
from types import FrameType
from typing import Any


class Witness:
    """vLLM mixes this into the worker's class. It watches through the profiler hook, and patches nothing."""

    model_runner: Any

    def start_witness(self) -> None:
        self._witnessed_steps: list[dict[str, Any]] = []
        self._witnessed_moe: set[str] = set()
        sys.setprofile(self._witness)

    def _witness(self, frame: FrameType, event: str, argument: object) -> None:
        if event != "call":
            return
        name = frame.f_code.co_name
        if name == "execute_model" and frame.f_locals.get("self") is self:
            step = frame.f_locals["scheduler_output"]
            drafts = sum(map(len, step.scheduled_spec_decode_tokens.values()))
            self._witnessed_steps.append(
                {"tokens": list(step.num_scheduled_tokens.values()), "drafts": drafts}
            )
        elif name.endswith(("forward_impl", "fused_experts")):
            module = frame.f_globals["__name__"]
            if module.startswith("vllm_ascend.") and "moe" in module:
                self._witnessed_moe.add("forward_impl" if name.endswith("forward_impl") else name)

    def witnessed(self) -> dict[str, Any]:
        sys.setprofile(None)
        return {
            "pid": os.getpid(),
            "runner": type(self.model_runner).__module__,
            "steps": self._witnessed_steps,
            "moe": sorted(self._witnessed_moe),
        }
