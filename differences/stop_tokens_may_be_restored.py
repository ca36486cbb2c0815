"""The processor for `min_tokens` starts with two more empty tensors, for use with structured output."""

from ascend_compat.declare.difference import Call, Difference

DIFFERENCE = Difference(
    since="0.29.0", added=[Call("vllm.v1.sample.logits_processor.builtin:__init__", ["aten._to_copy"])]
)
