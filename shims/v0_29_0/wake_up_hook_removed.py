"""vLLM no longer resets a quantised cache's scales after sleep, and the plugin still asks it to."""

from ascend_compat import Has, Lacks, Shim, Supply

HOOK = "vllm.v1.worker.gpu_model_runner:GPUModelRunner.post_kv_cache_wake_up"

SHIM = Shim(
    since="0.29.0",
    plugins_from="0.26.0rc1",
    adapted_in="0.28.0rc1",
    when=[Has("vllm.v1.kv_cache_interface:KVCacheTensor.layer_stride"), Lacks(HOOK)],
    actions=[
        Supply("vllm_ascend.worker.model_runner_v1:NPUModelRunner.post_kv_cache_wake_up", lambda runner: None)
    ],
)
