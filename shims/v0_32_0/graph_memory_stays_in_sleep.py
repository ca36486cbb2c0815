"""vLLM releases the memory of graphs during sleep only on CUDA, and the plugin has nothing in its place."""

from ascend_compat import Has, Lacks, Option, Shim

SHIM = Shim(
    since="0.32.0",
    when=[
        Has("vllm.config.model:ModelConfig.sleep_mode_offload_cudagraph"),
        Lacks("vllm_ascend.worker.worker", "sleep_mode_offload_cudagraph"),
    ],
    broken=[Option("sleep_mode_offload_cudagraph")],
)
