"""The V1 runner fills its counts of accepted tokens with ones at start-up, where they were zeros.

Each step writes them anew. Only the warm-up of a recurrent model reads the first values.
"""

from ascend_compat.declare.difference import Call, Difference

DIFFERENCE = Difference(
    since="0.32.0", added=[Call("vllm.v1.worker.gpu_model_runner:__init__", ["aten.copy_"])]
)
