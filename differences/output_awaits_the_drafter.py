"""With a KV connector, the stream that copies a step's output also waits for the drafter.

So no block is sent before the drafter has written it. A wait changes no result.
"""

from ascend_compat.declare.difference import Call, Difference

DIFFERENCE = Difference(
    since="0.36.0",
    added=[Call("vllm.v1.worker.gpu.async_utils:wait_for_stream", ["stream.wait_stream", "event.record"])],
)
