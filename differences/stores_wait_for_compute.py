"""The simple offloading connector waits for the step's kernels before it copies their blocks to the host.

Only the stream of the copy waits, so no step is slower. Without the wait a block could be read too early.
"""

from ascend_compat.declare.difference import Call, Difference

DIFFERENCE = Difference(
    since="0.24.0",
    added=[
        Call("vllm.v1.simple_kv_offload.worker:get_finished", ["event.record"]),
        Call("vllm_ascend.simple_kv_offload.copy_backend:_copy_loop", ["event.wait"]),
    ],
)
