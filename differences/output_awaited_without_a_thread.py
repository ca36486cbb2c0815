"""With one rank, the engine waits for a step's tokens when it needs them.

Before, a second thread waited for them, and the engine waited for that thread at the same point.
"""

from ascend_compat.declare.difference import Call, Difference

DIFFERENCE = Difference(
    since="0.21.0",
    upstream_pr=40891,
    added=[Call("vllm.v1.executor.uniproc_executor:result", ["event.synchronize"])],
    removed=[Call("vllm.v1.worker.gpu_model_runner:get_output", ["event.synchronize"])],
)
