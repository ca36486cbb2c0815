"""The same numbers whatever shares the batch."""

import os

from ascend_compat.declare.feature import Feature

FEATURE = Feature(
    flag="VLLM_BATCH_INVARIANT",
    in_use=lambda config: os.environ.get("VLLM_BATCH_INVARIANT", "0") != "0",
    code=r"batch_invariant",
    beyond="it is a property of the real kernels' arithmetic",
)
