"""LoRA's index of each token is multiplied by the vocabulary's size in the embedding layer, not beforehand.

The embedding looks up the same rows.
"""

from ascend_compat.declare.difference import Call, Difference

DIFFERENCE = Difference(
    since="0.36.0",
    removed=[Call("vllm.lora.punica_wrapper.utils:convert_mapping", ["aten.mul"])],
)
