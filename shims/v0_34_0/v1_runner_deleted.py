"""The V1 model runner, which the plugin's own runner extends, was deleted."""

from ascend_compat import Lacks, Shim

SHIM = Shim(
    since="0.34.0",
    adapted_in="0.30.0rc1",
    when=[Lacks("vllm.v1.worker.gpu_model_runner")],
    unsupported="vLLM deleted the V1 model runner, which this vllm-ascend is built on",
)
