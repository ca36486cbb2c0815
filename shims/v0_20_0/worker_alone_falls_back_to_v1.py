"""The plugin has no V2 model runner for this vLLM, and its fallback to V1 corrupts preempted requests.

With VLLM_USE_V2_MODEL_RUNNER=1 only the worker falls back. The scheduler still sends a preempted request
back as a new one, and the V1 runner then forgets what it had generated. Without the variable, both use V1.
"""

from ascend_compat import Has, Lacks, Shim

SHIM = Shim(
    since="0.20.0",
    until="0.24.0",
    plugins_from="0.20.2rc1",
    adapted_in="0.24.0rc1",
    when=[
        Has("vllm.v1.worker.gpu.input_batch:InputBatch.seq_lens_cpu_upper_bound"),
        Lacks("vllm.model_executor.layers.fused_moe.routed_experts:RoutedExperts"),
        Has("vllm_ascend.worker.worker:NPUWorker.__init__", "self.use_v2_model_runner = False"),
    ],
    broken=["v2-runner"],
)
