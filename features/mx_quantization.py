"""A Qwen3 MoE in the microscaling formats of an Atlas A5: MXFP8, and MXFP4 for some experts."""

from ascend_compat.declare.feature import Feature
from ascend_compat.declare.quantization import formats

FEATURE = Feature(
    flag="a ModelSlim checkpoint with MXFP8 weights or W4A8 MXFP experts",
    in_use=lambda config: "mx" in formats(config),
    code=r"w8a8_mxfp8|w4a8_mxfp4",
    chips=["A5"],
    model="mx",
    engine={"quantization": "ascend"},
    evidence=[
        r"vllm_ascend\..*:AscendW8A8MXFP8DynamicLinearMethod",
        r"vllm_ascend\..*:AscendW8A8MXFP8DynamicFusedMoEMethod",
        r"vllm_ascend\..*:AscendW4A8MXFPDynamicFusedMoEMethod",
    ],
    rounding="int8",
)
