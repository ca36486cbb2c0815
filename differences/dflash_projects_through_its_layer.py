"""DFlash multiplies by the same weight through its linear layer, and no longer past it.

While it loads, it also makes room for a mask's embedding, and stacks the weights of its key norms.
"""

from ascend_compat.declare.difference import Call, Difference

MODEL = "vllm.model_executor.models.qwen3_dflash"

DIFFERENCE = Difference(
    since="0.25.0",
    added=[
        Call(f"{MODEL}:__init__", ["aten.zeros"]),
        Call(f"{MODEL}:_build_context_kv_buffers", ["aten.stack"]),
        Call(f"{MODEL}:forward", ["aten.linear"]),
    ],
    removed=[Call(f"{MODEL}:forward", ["aten.mm"])],
)
