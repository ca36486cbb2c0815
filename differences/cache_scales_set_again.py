"""An attention layer sets the scales of its cache to 1 once more, after the weights are loaded.

They were made as 1, and only a checkpoint with scales of its own changes them.
"""

from ascend_compat.declare.difference import Call, Difference

DIFFERENCE = Difference(
    since="0.14.0",
    added=[Call("vllm.attention.layer:set_default_quant_scales", ["aten.fill_"])],
)
