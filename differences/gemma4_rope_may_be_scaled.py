"""Gemma 4's rotary frequencies are divided by a scaling factor, once, as the model is built.

The factor is 1 unless the config names one. With any other, the values of the later calls differ too.
"""

from ascend_compat.declare.difference import Call, Difference

DIFFERENCE = Difference(
    since="0.36.0",
    added=[Call("vllm.model_executor.layers.rotary_embedding.gemma4_rope:_compute_inv_freq", ["aten.div"])],
)
