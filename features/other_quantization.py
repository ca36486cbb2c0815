"""Four-bit and floating eight-bit formats, and a quantised KV cache."""

from typing import Any

from ascend_compat.declare.feature import Feature


def _in_use(config: Any) -> bool:
    method = config.model_config.quantization
    if config.cache_config.cache_dtype != "auto" or method not in (None, "ascend", "compressed-tensors"):
        return True
    if method == "ascend":
        kinds = {
            kind for name, kind in config.quant_config.quant_description.items() if name.endswith(".weight")
        }
        return bool(kinds - {"FLOAT", "W8A8", "W8A8_DYNAMIC"})
    groups = config.model_config.hf_config.quantization_config.get("config_groups", {}).values()
    parts = (group.get(part) or {} for group in groups for part in ("weights", "input_activations"))
    return any((part.get("num_bits"), part.get("type")) != (8, "int") for part in parts)


FEATURE = Feature(
    flag="a checkpoint that is not W8A8, or --kv-cache-dtype",
    in_use=_in_use,
    code=r"w4a|w8a16|wna16|fp8|mxfp|kv_c8",
    beyond="the stand-in has no packed four-bit, MX or quantised-cache operators",
)
