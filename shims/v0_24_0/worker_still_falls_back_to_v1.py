"""The plugin has no V2 model runner for this vLLM, and its fallback to V1 corrupts preempted requests.

This is the fault of worker-alone-falls-back-to-v1. It is declared apart because vllm-ascend 0.23 does run its
V2 runner on vLLM 0.24.
"""

from ascend_compat import Has, Lacks, Shim

SHIM = Shim(
    since="0.24.0",
    until="0.25.0",
    plugins_from="0.24.0rc1",
    adapted_in="0.25.1rc1",
    when=[
        Has("vllm.model_executor.layers.fused_moe.routed_experts:RoutedExperts"),
        Lacks("vllm.v1.worker.gpu.input_batch:InputBatch.is_padding"),
        Has("vllm_ascend.worker.worker:NPUWorker.__init__", "self.use_v2_model_runner = False"),
    ],
    broken=["v2-runner"],
)
