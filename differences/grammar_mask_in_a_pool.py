"""The V2 runner sends the grammar's bitmask through a pool of buffers, and no longer on a stream of its own.

The kernel that applies the mask gets the same values. The copies are on its stream, so no wait is needed.
"""

from ascend_compat.declare.difference import Call, Difference

_MODULE = "vllm.v1.worker.gpu.structured_outputs"

DIFFERENCE = Difference(
    since="0.36.0",
    removed=[
        Call(f"{_MODULE}:__init__", ["aten.zeros"]),
        Call(f"{_MODULE}:apply_grammar_bitmask", ["aten.copy_", "stream.wait_stream"]),
    ],
    added=[
        Call(f"{_MODULE}:__init__", ["aten.zeros_like"]),
        Call(f"{_MODULE}:apply_grammar_bitmask", ["aten.zeros_like", "aten.copy_"]),
    ],
)
