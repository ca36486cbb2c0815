"""Each attention layer gets two more scales at start-up, which only ROCm's attention reads."""

from ascend_compat.declare.difference import Call, Difference

DIFFERENCE = Difference(
    since="0.26.0",
    upstream_pr=42749,
    added=[
        Call("vllm.model_executor.layers.attention.attention:set_default_quant_scales", ["aten._to_copy"])
    ],
)
