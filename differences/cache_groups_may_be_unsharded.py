"""The V2 runner's block tables note, at start-up, which cache groups are sharded by context parallelism.

Only vLLM's kernel for slots reads that, and the plugin has its own.
"""

from ascend_compat.declare.difference import Call, Difference

DIFFERENCE = Difference(
    since="0.31.0", added=[Call("vllm.v1.worker.gpu.block_table:__init__", ["aten._to_copy"])]
)
