"""The V1 runner allocates other buffers at start-up, to compute its inputs on the card.

A plugin that computes them on the host leaves the new ones unused, and a shim allocates its two again.
"""

from ascend_compat.declare.difference import Call, Difference

RUNNER = "vllm.v1.worker.gpu_model_runner"

DIFFERENCE = Difference(
    since="0.19.0",
    upstream_pr=32951,
    added=[Call(f"{RUNNER}:__init__", ["aten.zeros"]), Call(f"{RUNNER}:_make_buffer", ["aten.zeros_like"])],
    removed=[Call(f"{RUNNER}:_make_buffer", ["aten.zeros_like"])],
)
