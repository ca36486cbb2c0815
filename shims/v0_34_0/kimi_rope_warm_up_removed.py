"""Kimi's position embedding is no longer compiled, and lost the decorator that warmed it up."""

from ascend_compat import Has, Lacks, Shim, Supply

MODEL = "vllm.model_executor.models.kimi_k25_vit"

SHIM = Shim(
    since="0.34.0",
    plugins_from="0.30.0rc1",
    adapted_in="0.35.0rc1",
    when=[
        Has("vllm.config.vllm:VllmConfig._validate_model_runner"),
        Lacks(f"{MODEL}:get_rope_shape_decorate"),
    ],
    actions=[Supply(f"{MODEL}:get_rope_shape_decorate", lambda function: function)],
)
