"""The V2 runner asks whether a batch may use a decode graph, where it asked whether the batch has a prefill.

The plugin's V2 runner passes `has_prefill` in that position, which now means the reverse.
"""

from ascend_compat import Has, Refuse, Shim

SHIM = Shim(
    since="0.31.0",
    plugins_from="0.30.0rc1",
    adapted_in="0.35.0rc1",
    when=[Has("vllm.v1.worker.utils:get_uniform_decode_token_count", "decode_graph_eligible")],
    actions=[
        Refuse(
            "vllm.config.vllm:VllmConfig._validate_v2_model_runner",
            "Model runner V2 (VLLM_USE_V2_MODEL_RUNNER=1)",
            once_imported="vllm_ascend.patch.platform.patch_use_v2_model_runner",
        )
    ],
    broken=["model runner V2"],
)
