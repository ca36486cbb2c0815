"""A Qwen3 MoE whose experts have four-bit weights and unquantised activations, as Kimi K2 Thinking's do."""

from ascend_compat.declare.feature import Feature
from ascend_compat.declare.quantization import formats

FEATURE = Feature(
    flag="a compressed-tensors checkpoint with W4A16 weights",
    in_use=lambda config: "w4a16" in formats(config),
    code=r"w4a16\.py",
    model="w4a16",
    evidence=[r"vllm_ascend\..*:AscendW4A16FusedMoEMethod"],
    rounding="bfloat16",
)
