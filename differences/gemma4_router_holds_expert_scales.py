"""Gemma 4's scales of the experts moved into its router, so a layer fills its parameters in another order.

The checkpoint is loaded over them, and the calls that read them are still compared.
"""

from ascend_compat.declare.difference import Call, Difference

FILLS = [Call("vllm.model_executor.models.gemma4:__init__", ["aten.ones"])]

DIFFERENCE = Difference(since="0.31.0", added=FILLS, removed=FILLS)
