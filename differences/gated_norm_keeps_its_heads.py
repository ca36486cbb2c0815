"""Qwen's linear attention no longer folds its heads into the rows before its gated norm.

On the 310P that norm is three operators, which work along the last dimension or on each element. They now get
the same numbers in three dimensions, and the gate is no longer copied. The projection that follows gets the
same input as before. The other chips have one kernel, whose caller folds the heads itself.
"""

from ascend_compat.declare.difference import Call, Difference

GRAPH = "vllm.compilation.piecewise_backend:__call__"

DIFFERENCE = Difference(
    since="0.31.0",
    chip="310P",
    removed=[Call(GRAPH, ["aten.clone", "aten._unsafe_view"])],
    changed=[
        Call(GRAPH, ["npu.npu_rms_norm"], arguments=["input"]),
        Call(GRAPH, ["aten.silu"], arguments=["self"]),
        Call(GRAPH, ["aten.mul"], arguments=["self", "other"]),
    ],
)
