"""Eight-bit weights and activations in ModelSlim's format, with fixed and with dynamic scales."""

from ascend_compat.declare.feature import Feature

FEATURE = Feature(
    flag="--quantization ascend",
    in_model=lambda model: model.quantization == "ascend",
    code=r"modelslim|/w8a8(_static|_dynamic)?\.py|quantization/(utils|method_adapters)",
    model="w8a8",
    engine={"quantization": "ascend"},
    evidence=[r"vllm_ascend\..*:AscendW8A8LinearMethod", r"vllm_ascend\..*:AscendW8A8DynamicLinearMethod"],
    rounding="int8",
)
