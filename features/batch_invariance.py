"""The plugin chooses the kernels whose results do not depend on the batch. Their arithmetic is not run."""

from __future__ import annotations

import os

from ascend_compat.declare.feature import Feature
from ascend_compat.declare.trial import Output, Trial


def run(trial: Trial) -> list[Output]:
    import torch

    # The plugin replaces these inside torch, where they keep their names in a trace.
    for name in ("aten::mm", "aten::matmul", "aten::addmm", "aten::bmm", "aten::softmax"):
        replaced = torch._C._dispatch_has_kernel_for_dispatch_key(name, "PrivateUse1")
        trial.require(replaced, f"the plugin did not replace {name}")
    return trial.greedy()


FEATURE = Feature(
    flag="VLLM_BATCH_INVARIANT",
    in_use=lambda config: os.environ.get("VLLM_BATCH_INVARIANT", "0") != "0",
    code=r"batch_invariant",
    model="qwen3-moe",
    engine={"compilation_config": {"cudagraph_mode": "PIECEWISE"}},  # as the plugin's guide says
    variables={"VLLM_BATCH_INVARIANT": "1"},
    pack="invariant",
    run=run,
    rounding="router",
)
