"""A second start, which loads the graphs that npugraph_ex compiled in the first."""

from __future__ import annotations

import os
from typing import Any

from ascend_compat.declare.feature import Feature
from ascend_compat.declare.probes import Has
from ascend_compat.resolve import probe
from ascend_compat.resolve.locate import find_package

_RELOADS = Has("vllm_ascend.compilation.compiler_interface", "_CompiledFxGraph.load_artifacts")


def in_use(config: Any) -> bool:
    compiler = (config.additional_config or {}).get("ascend_compilation_config") or {}
    compiles = getattr(config.compilation_config, "mode", None)  # it is 0 in eager mode
    if not compiles or not compiler.get("enable_npugraph_ex", True):
        return False
    if os.environ.get("VLLM_DISABLE_COMPILE_CACHE", "0") != "0":
        return False
    plugin = find_package("vllm_ascend")
    return bool(plugin and probe.hold([_RELOADS], "vllm_ascend", plugin))


FEATURE = Feature(
    flag="the compile cache, which VLLM_DISABLE_COMPILE_CACHE=1 turns off",
    in_use=in_use,
    model="qwen3",  # from 0.35 on, vLLM runs a Llama through transformers, and then reloads nothing
    engine={"compilation_config": {"cudagraph_mode": "FULL_DECODE_ONLY"}},
    variables={"ASCEND_COMPAT_VERIFY_RESTART": "1"},
    evidence=[r"torch_npu\.compilers:run_reloaded_graph", r"torch_npu\..*graphs:replay"],
)
