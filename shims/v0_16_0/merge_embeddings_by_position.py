"""Qwen2.5-Omni calls _merge_multimodal_embeddings by position, and the plugin's copy has another order."""

from ascend_compat import Adapt, Has, Shim

SHIM = Shim(
    since="0.16.0",
    until="0.17.0",
    plugins_from="0.13.0rc1",
    adapted_in="0.16.0rc1",
    upstream_pr=33605,
    when=[
        Has(
            "vllm.model_executor.models.qwen2_5_omni_thinker",
            "inputs_embeds, multimodal_embeddings, is_multimodal",
        )
    ],
    actions=[
        Adapt(
            "vllm.model_executor.models.utils:_merge_multimodal_embeddings",
            order=["inputs_embeds", "multimodal_embeddings", "is_multimodal"],
            once_imported="vllm_ascend.patch.worker.patch_multimodal_merge",
        )
    ],
)
