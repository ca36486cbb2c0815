"""Attention layers no longer make three constants, which only the removed `calculate_kv_scales` read."""

from ascend_compat.declare.difference import Call, Difference

DIFFERENCE = Difference(
    since="0.28.0",
    removed=[
        Call("vllm.model_executor.layers.attention.attention:set_default_quant_scales", ["aten._to_copy"])
    ],
)
