"""The V2 sampler copies the requests' penalties and log-probability settings to the card later in a step.

Each has its own buffers, and the kernels that read them come after all of the copies.
"""

from ascend_compat.declare.difference import Call, Difference

_COPIES = [
    Call(f"vllm.v1.worker.gpu.sample.{module}:apply_staged_writes", ["aten.copy_"])
    for module in ("penalties", "logprob")
]

DIFFERENCE = Difference(since="0.31.0", added=_COPIES, removed=_COPIES)
