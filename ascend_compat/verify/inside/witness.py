"""Records what a worker really did, so that a feature cannot pass without reaching the code it is about."""

from __future__ import annotations

import cProfile
import importlib
import json
import os
import re
import sys
from pathlib import Path
from typing import Any

_OURS = re.compile(r".*/((?:vllm_ascend|torch_npu)/.*?|vllm/v1/core/sched/.*?)(?:/__init__)?\.py")
#: The stand-in keeps a trace of the device calls if this variable is 1.
TRACE = "_ASCEND_COMPAT_TRACE"

# vLLM imports this module before it builds the worker, so the trace covers all of the start-up.
_trace = importlib.import_module("torch_npu.trace") if os.environ.get(TRACE) == "1" else None
if _trace:
    _trace.start()


class Witness:
    """vLLM mixes this into the worker's class."""

    vllm_config: Any
    model_runner: Any
    execute_model: Any
    get_model: Any
    rank: int
    profiles = True
    """Whether to note the functions that run, which slows the requests."""

    def start_witness(self) -> None:
        # Ray's compiled graph calls the model runner, and never the worker.
        stepper = self.model_runner if self.vllm_config.parallel_config.use_ray else self
        execute = vars(self).setdefault("_witnessed_execute", stepper.execute_model)
        self._witnessed_chunks: list[int] = []

        def execute_model(scheduler_output: Any, *args: object, **kwargs: object) -> object:
            self._witnessed_chunks += scheduler_output.num_scheduled_tokens.values()
            return execute(scheduler_output, *args, **kwargs)

        stepper.execute_model = execute_model
        self._calls_before = _trace and _trace.take()
        self._witness_profile = cProfile.Profile(builtins=False, subcalls=False)
        if self.profiles:
            self._witness_profile.enable()

    def count_calls(self) -> str:
        """The count stands still while the engine is idle."""
        return str(_trace and _trace.count())

    def end_witness(self, folder: str) -> None:
        """Writes a file, since an RPC returns only the first engine's answers."""
        self._witness_profile.disable()
        Path(folder, f"{os.getpid()}.json").write_text(json.dumps(self.witnessed()), encoding="utf-8")

    def witnessed(self) -> dict[str, object]:
        seen = set()
        for entry in self._witness_profile.getstats():
            if not isinstance(entry.code, str) and (module := _OURS.fullmatch(entry.code.co_filename)):
                seen.add(f"{module[1].replace('/', '.')}:{entry.code.co_name}")
        for part in self.get_model().modules():
            method = getattr(part, "quant_method", None)
            kinds = map(type, (part, method, getattr(method, "quant_method", None)))
            seen.update(f"{kind.__module__}:{kind.__name__}" for kind in kinds)
        opaque = sys.modules.get("torch_npu.opaque")  # only the stand-in has it
        parallel = self.vllm_config.parallel_config
        # From vLLM 0.14 a replica of a dense model calls itself rank 0, and keeps its place in the index.
        replica = getattr(parallel, "data_parallel_index", parallel.data_parallel_rank)
        return {
            "rank": [replica, self.rank],
            "calls_before": self._calls_before,
            "calls": _trace and _trace.take(),
            "modules": sorted(_trace.modules) if _trace else [],
            "opaque": sorted(opaque.calls) if opaque else [],
            "runner": type(self.model_runner).__module__,
            "longest_chunk": max(self._witnessed_chunks, default=0),
            "seen": sorted(seen),
        }
