"""vLLM waits for the card between a graph's warm-up and its capture.

That happens once for each graph, as the engine starts. A wait changes no result.
"""

from ascend_compat.declare.difference import Call, Difference

DIFFERENCE = Difference(
    since="0.27.0",
    added=[Call("vllm.v1.worker.gpu_model_runner:_warmup_and_capture", ["device.synchronize"])],
)
