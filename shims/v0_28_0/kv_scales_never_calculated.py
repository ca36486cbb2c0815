"""The option to calculate the KV cache's scales is gone. The plugin always turned it off, and still asks."""

from ascend_compat import Has, Lacks, Shim, Supply

SHIM = Shim(
    since="0.28.0",
    plugins_from="0.24.0rc1",
    adapted_in="0.27.1rc1",
    when=[
        Has("vllm.config.cache:CacheConfig.prefix_match_unit"),
        Lacks("vllm.config.cache", "calculate_kv_scales"),
    ],
    actions=[Supply("vllm_ascend.worker.model_runner_v1:NPUModelRunner.calculate_kv_scales", False)],
)
