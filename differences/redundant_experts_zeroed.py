"""With redundant experts, a shim makes each layer's weights anew, with zeros, before they are loaded.

The plugin's own vLLM allocates as many at once. The weights are then loaded over the zeros.
"""

from ascend_compat.declare.difference import Call, Difference

DIFFERENCE = Difference(
    since="0.24.0",
    added=[Call("ascend_compat.shims.v0_24_0.balancer_finds_routed_experts:register", ["aten.new_zeros"])],
)
