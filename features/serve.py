"""Completions from `ascend-compat run -- vllm serve`, with its engine in a spawned process."""

import sys

from ascend_compat.declare.feature import Feature

FEATURE = Feature(
    flag="vllm serve",
    in_use=lambda config: any(
        name.startswith("vllm.entrypoints.") and name.endswith(".api_server") for name in list(sys.modules)
    ),
    variables={"VLLM_WORKER_MULTIPROC_METHOD": "spawn"},
    launcher="server",
    pack="server",
    against_native=False,
)
