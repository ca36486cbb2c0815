"""A pipeline's last stage stacks the counts of tokens before its first broadcast, and no longer after it.

Both broadcasts get the same values, in the same order.
"""

from ascend_compat.declare.difference import Call, Difference

_STACK = [Call("vllm.v1.worker.gpu.pp_utils:broadcast", ["aten.stack"])]

DIFFERENCE = Difference(since="0.36.0", added=_STACK, removed=_STACK)
