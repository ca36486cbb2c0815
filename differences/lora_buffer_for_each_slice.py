"""A merged LoRA layer now zeroes one small buffer for each of its slices, where it zeroed one for all.

The compiled graph copies that buffer before the shrink kernel writes it. The kernels get the same arguments.
"""

from ascend_compat.declare.difference import Call, Difference

GRAPH = "vllm.compilation.piecewise_backend:__call__"

DIFFERENCE = Difference(
    since="0.25.0",
    added=[Call(GRAPH, ["aten.zeros"])],
    removed=[Call(GRAPH, ["aten.zero"])],
    changed=[Call(GRAPH, ["aten.clone"], ["self"])],
)
