"""An attention layer now makes the empty placeholder of its KV cache before its scales."""

from ascend_compat.declare.difference import Call, Difference

# The layer moved to its second module in vLLM 0.16.
_MODULES = "vllm.attention.layer", "vllm.model_executor.layers.attention.attention"
_COPIES = [Call(f"{module}:__init__", ["aten._to_copy"]) for module in _MODULES]

DIFFERENCE = Difference(since="0.15.0", added=_COPIES, removed=_COPIES)
