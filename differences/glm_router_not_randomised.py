"""GLM-4's router is no longer filled with random numbers before its weights are loaded over them."""

from ascend_compat.declare.difference import Call, Difference

DIFFERENCE = Difference(
    since="0.31.0", removed=[Call("vllm.model_executor.models.glm4_moe:__init__", ["aten.uniform_"])]
)
