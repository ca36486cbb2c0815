"""The input batch keeps the thinking budgets, so their processor and its two start-up buffers are gone."""

from ascend_compat.declare.difference import Call, Difference

DIFFERENCE = Difference(
    since="0.21.0",
    upstream_pr=34668,
    removed=[Call("vllm.v1.sample.logits_processor.builtin:__init__", ["aten.zeros", "aten.full"])],
)
