"""DeepSeek V4.1's Engram layers for NVIDIA were merged into the common ones."""

from ascend_compat import Has, Lacks, Moved, Shim

SHIM = Shim(
    since="0.32.0",
    plugins_from="0.30.0rc1",
    adapted_in="0.35.0rc1",
    when=[
        Has("vllm.models.deepseek_v41.common.engram:engram_head_shard_rank"),
        Lacks("vllm.models.deepseek_v41.nvidia.engram"),
    ],
    actions=[Moved("vllm.models.deepseek_v41.nvidia.engram", to="vllm.models.deepseek_v41.common.engram")],
)
