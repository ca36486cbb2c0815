"""A weight that keeps its shape when it is processed after loading is now copied into its old parameter.

The plugin transposes the weights of experts, so that happens only to square ones, and only while they load.
"""

from ascend_compat.declare.difference import Call, Difference

DIFFERENCE = Difference(
    since="0.33.0",
    added=[Call("vllm.model_executor.utils:replace_parameter", ["aten.copy_"])],
)
