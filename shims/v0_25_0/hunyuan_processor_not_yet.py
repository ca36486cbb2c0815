"""The plugin's branch for vLLM main expects HunyuanVL to mark out its image tokens, which came after 0.25."""

from ascend_compat import Gate, Has, Shim

SHIM = Shim(
    since="0.25.0",
    until="0.26.0",
    plugins_from="0.24.0rc1",
    adapted_in="0.25.1rc1",
    upstream_pr=47872,
    when=[
        Has("vllm.model_executor.models.qwen3_dspark"),
        Has("vllm.model_executor.models.hunyuan_vision", "transformers_utils.processors.hunyuan_vl import"),
    ],
    actions=[Gate("0.24.0", within="vllm_ascend.patch.hunyuan_vl_processor_compat")],
)
