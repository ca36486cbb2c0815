"""The sampler no longer waits for the last step's tokens when no request's settings read them.

Only vLLM 0.21 did so, because of an inverted condition.
"""

from ascend_compat.declare.difference import Call, Difference

DIFFERENCE = Difference(
    since="0.22.0",
    upstream_pr=41674,
    removed=[Call("vllm.v1.worker.gpu_input_batch:update_async_output_token_ids", ["event.synchronize"])],
)
