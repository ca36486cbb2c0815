"""vLLM waits for the card before, between and after the captures of graphs.

That happens only as the engine starts. A wait changes no result.
"""

from ascend_compat.declare.difference import Call, Difference

_RUNNER = "vllm.v1.worker.gpu_model_runner"

DIFFERENCE = Difference(
    since="0.18.0",
    added=[
        Call(f"{_RUNNER}:capture_model", ["device.synchronize"]),
        Call(f"{_RUNNER}:_capture_cudagraphs", ["device.synchronize"]),
    ],
)
