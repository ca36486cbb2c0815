"""With drafts, the V1 runner turns the scheduler's placeholders of -1 into token 0 before it embeds them.

That is one small call in each step, and it changes no real token.
"""

from ascend_compat.declare.difference import Call, Difference

DIFFERENCE = Difference(
    since="0.25.0", added=[Call("vllm.v1.worker.gpu_model_runner:_preprocess", ["aten.clamp_"])]
)
