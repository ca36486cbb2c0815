"""DeepSeek's attention is handed a builder of index groups, which only vLLM's own sparse back ends use."""

from ascend_compat import Adapt, Has, Shim

SHIM = Shim(
    since="0.30.0",
    plugins_from="0.27.1rc1",
    adapted_in="0.30.0rc1",
    when=[
        Has("vllm.model_executor.models.deepseek_v2:DeepseekV2MLAAttention.__init__", "index_group_builder")
    ],
    actions=[
        Adapt(
            "vllm.model_executor.models.deepseek_v2:DeepseekV2MLAAttention.__init__",
            drop={"index_group_builder": lambda builder: True},
            once_imported="vllm_ascend.patch.worker.patch_deepseek_v2",
        )
    ],
)
