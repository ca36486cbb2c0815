"""A mixture of experts in eight bits, in the format of compressed-tensors."""

from ascend_compat.declare.feature import Feature

FEATURE = Feature(
    flag="a compressed-tensors checkpoint",
    in_model=lambda model: model.quantization == "compressed-tensors",
    code=r"compressed_tensors",
    model="compressed",
    evidence=[r"vllm_ascend\..*:AscendW8A8DynamicFusedMoEMethod"],
    rounding="int8",
)
