"""FusedMoE became a function, so vLLM meets a layer's parameters in another order when it notes their shapes.

It moves each one to the meta device, which reads no values and launches no kernel.
"""

from ascend_compat.declare.difference import Call, Difference

_TO_META = [Call("vllm.model_executor.model_loader.reload.meta:to_meta_tensor", ["aten._to_copy"])]

DIFFERENCE = Difference(since="0.24.0", upstream_pr=41184, added=_TO_META, removed=_TO_META)
