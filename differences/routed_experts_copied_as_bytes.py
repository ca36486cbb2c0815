"""The V2 runner copies each step's routed experts to the host in a narrower type, and without their slots.

It copies the counts of rejected drafts in their place. The feature `routed-experts` checks what is returned.
"""

from ascend_compat.declare.difference import Call, Difference

CAPTURER = "vllm.model_executor.layers.fused_moe.routed_experts_capturer"

DIFFERENCE = Difference(
    since="0.31.0",
    removed=[
        Call(f"{CAPTURER}:get_routed_experts", ["aten.clone"]),
        Call("vllm.v1.outputs:to_cpu_nonblocking", ["aten.to"]),
    ],
    added=[
        Call(f"{CAPTURER}:snapshot_routing_data", ["aten.to"]),
        Call("vllm.distributed.aux_output_connector.worker:enqueue_cpu_copy", ["aten.to"]),
        Call("vllm.v1.worker.gpu.async_utils:async_copy_to_np", ["aten.to"]),
    ],
)
