"""A model that runs through transformers copies the hidden states that it keeps for an EAGLE-3 drafter.

A later layer could overwrite them in place. The drafter gets the same values.
"""

from ascend_compat.declare.difference import Call, Difference

DIFFERENCE = Difference(
    since="0.36.0", added=[Call("vllm.model_executor.models.transformers.base:forward", ["aten.clone"])]
)
