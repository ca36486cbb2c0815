"""DeepSeek V4's layers moved into a package of the model's own."""

from ascend_compat import Has, Lacks, Moved, Shim

SHIM = Shim(
    since="0.22.0",
    plugins_from="0.20.2rc1.dev0",
    adapted_in="0.20.2rc1",
    when=[
        Has("vllm.models.deepseek_v4.compressor"),
        Lacks("vllm_ascend.models.deepseek_v4", "vllm.models.deepseek_v4"),
    ],
    actions=[
        Moved("vllm.model_executor.layers.deepseek_compressor", to="vllm.models.deepseek_v4.compressor"),
        Moved("vllm.model_executor.layers.deepseek_v4_attention", to="vllm.models.deepseek_v4.attention"),
    ],
)
