"""A GLM-4.5 in ModelSlim's format, with four-bit experts and a KV cache of eight bits."""

from ascend_compat.declare.feature import Feature
from ascend_compat.declare.probes import Has
from ascend_compat.declare.quantization import formats

FEATURE = Feature(
    flag="a ModelSlim checkpoint with W4A8 experts or a C8 KV cache",
    in_use=lambda config: formats(config) & {"w4a8-experts", "int8-cache"},
    code=r"w4a8\.py|kv_c8",
    model="w4a8",
    engine={"quantization": "ascend"},
    # From vllm-ascend 0.29 the checkpoint alone no longer turns the quantised cache on.
    where={Has("vllm_ascend.attention.attention_v1", "self.kv_cache_dtype in ["): {"kv_cache_dtype": "int8"}},
    evidence=[r"vllm_ascend\..*:AscendW4A8DynamicFusedMoEMethod", r"vllm_ascend\..*:_quantize_kv_to_int8"],
    rounding="int8",
)
