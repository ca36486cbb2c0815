"""FusedMoE became a function, and the plugin's layer for it always allocates a counter for each expert.

Its layer for vLLM 0.23.0 does so only for the balancer. Nothing else reads or writes the counters.
"""

from ascend_compat.declare.difference import Call, Difference

DIFFERENCE = Difference(
    since="0.24.0",
    upstream_pr=41184,
    added=[Call("vllm_ascend.ops.fused_moe.fused_moe:__init__", ["aten.zeros"])],
)
