"""The scales that normalise an image are computed on the host, and the pixels are not cast before they apply.

The product of bytes and float32 scales is float32 either way, and the calls after it get the same values.
"""

from ascend_compat.declare.difference import Call, Difference

_OLD, _NEW = "vllm.model_executor.models.vision", "vllm.model_executor.layers.fusion.mm_input_norm"

DIFFERENCE = Difference(
    since="0.31.0",
    removed=[
        Call(f"{_OLD}:__init__", ["aten._to_copy", "aten.mul", "aten.reciprocal", "aten.neg", "aten.div"]),
        Call(f"{_OLD}:forward", ["aten.to"]),
    ],
    added=[Call(f"{_NEW}:__init__", ["aten._to_copy"])],
    changed=[Call(f"{_NEW}:forward_native", ["aten.mul"], arguments=["self"])],
)
