"""The V2 runner binds KV caches through a new function, so the plugin's replacement is silently unused."""

from ascend_compat import Has, Refuse, Shim

SHIM = Shim(
    since="0.30.0",
    plugins_from="0.29.0rc1",
    adapted_in="0.30.0rc1",
    when=[Has("vllm.v1.worker.utils:bind_kv_cache_to_layers")],
    actions=[
        Refuse(
            "vllm.config.vllm:VllmConfig._validate_v2_model_runner",
            "Model runner V2 (VLLM_USE_V2_MODEL_RUNNER=1)",
            once_imported="vllm_ascend.patch.platform.patch_use_v2_model_runner",
        )
    ],
    broken=["model runner V2"],
)
