"""The processor of thinking budgets allocates two small buffers at start-up, whether it is used or not."""

from ascend_compat.declare.difference import Call, Difference

DIFFERENCE = Difference(
    since="0.19.0",
    upstream_pr=20859,
    added=[Call("vllm.v1.sample.logits_processor.builtin:__init__", ["aten.zeros", "aten.full"])],
)
