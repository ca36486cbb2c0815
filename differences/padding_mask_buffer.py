"""The V1 runner allocates a mask of padded tokens at start-up.

Only its own `execute_model` and `_dummy_run` use the mask, and the plugin replaces both.
"""

from ascend_compat.declare.difference import Call, Difference

DIFFERENCE = Difference(
    since="0.31.0",
    added=[Call("vllm.v1.worker.gpu_model_runner:__init__", ["aten.zeros"])],
)
