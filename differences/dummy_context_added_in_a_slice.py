"""Before it captures a graph, vLLM lengthens the dummy requests through a slice of their lengths.

Python then assigns the slice to itself, which is one copy that changes nothing.
"""

from ascend_compat.declare.difference import Call, Difference

DIFFERENCE = Difference(
    since="0.36.0",
    added=[Call("vllm.v1.worker.gpu.input_batch:set_dummy_context", ["aten.copy_"])],
)
