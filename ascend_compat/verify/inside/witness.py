"""Records what a worker really did, so that a scenario cannot pass without reaching the code it is about."""

from __future__ import annotations

import os
import sys
from types import FrameType
from typing import Any


class Witness:
    """vLLM mixes this into the worker's class."""

    model_runner: Any
    execute_model: Any

    def start_witness(self) -> None:
        self._witnessed_steps: list[dict[str, Any]] = []
        self._witnessed_moe: set[str] = set()
        execute = self.execute_model

        def execute_model(scheduler_output: Any, *args: object, **kwargs: object) -> object:
            if not self._witnessed_steps:  # one step shows which code runs, and the hook is slow
                sys.setprofile(self._witness_call)
            self._witnessed_steps.append(
                {
                    "tokens": list(scheduler_output.num_scheduled_tokens.values()),
                    "drafts": sum(map(len, scheduler_output.scheduled_spec_decode_tokens.values())),
                }
            )
            try:
                return execute(scheduler_output, *args, **kwargs)
            finally:
                sys.setprofile(None)

        self.execute_model = execute_model

    def _witness_call(self, frame: FrameType, event: str, argument: object) -> None:
        name = frame.f_code.co_name
        if event == "call" and name.endswith(("forward_impl", "fused_experts")):
            module = frame.f_globals["__name__"]
            if module.startswith("vllm_ascend.") and "moe" in module:
                self._witnessed_moe.add("forward_impl" if name.endswith("forward_impl") else name)

    def witnessed(self) -> dict[str, Any]:
        return {
            "pid": os.getpid(),
            "runner": type(self.model_runner).__module__,
            "steps": self._witnessed_steps,
            "moe": sorted(self._witnessed_moe),
        }
