"""FusedMoE became a function, and the plugin's layer for it prepares the balancer's counters in other steps.

It allocates them even without the balancer, which alone uses them. Both layers start them at zero, and any
tensor that either of them makes at start-up is compared when a step reads it.
"""

from ascend_compat.declare.difference import Call, Difference

DIFFERENCE = Difference(
    since="0.24.0",
    upstream_pr=41184,
    added=[Call("vllm_ascend.ops.fused_moe.fused_moe:__init__", ["aten.zeros", "aten._to_copy"])],
    removed=[Call("vllm_ascend.ops.fused_moe.fused_moe_0_23_0:__init__", ["aten.zeros", "aten._to_copy"])],
)
