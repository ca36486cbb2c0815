"""A DeepSeek-V4, whose sparse attention reads compressed keys and a window of recent ones."""

from ascend_compat.declare.feature import Feature
from ascend_compat.declare.probes import Has

FEATURE = Feature(
    flag="a model with compress_ratios in its config, such as DeepSeek V4",
    in_model=lambda model: getattr(model.hf_text_config, "compress_ratios", None),
    code=r"dsa|models/deepseek_v4",
    model="deepseek-v4",
    engine={"num_gpu_blocks_override": 256},  # the compressors keep their state in small blocks
    # A worker in the engine's own process sees the block size that the engine lowers to the smallest cache's.
    where={
        Has("vllm_ascend.models.deepseek_v4.indexer", "DSV4_BLOCK_SIZES"): {
            "distributed_executor_backend": "mp"
        }
    },
    evidence=[r"vllm_ascend\..*dsa_v1:forward"],
    rounding="bfloat16",
)
