"""Four-bit and floating eight-bit formats, and a quantised KV cache."""

from typing import Any

from ascend_compat.declare.feature import Feature, additional

# ModelSlim declares a quantised cache in one of these keys, for the whole model or for one layer.
_CACHE_KEYS = ("kv_cache_type", "fa_quant_type", "indexer_quant_type", ".self_attn.quant_type")
_CACHE_SWITCHES = ("enable_sparse_c8", "enable_sparse_sfa_c8", "enable_sparse_li_c8")


def _modelslim(description: dict[str, Any]) -> bool:
    kinds = {kind for name, kind in description.items() if name.endswith(".weight")}
    caches = {kind for name, kind in description.items() if name.endswith(_CACHE_KEYS) and kind}
    return bool(kinds - {"FLOAT", "W8A8", "W8A8_DYNAMIC"} or caches - {"FLOAT"})


def _compressed_tensors(scheme: dict[str, Any]) -> bool:
    groups = scheme.get("config_groups", {}).values()
    parts = (group.get(part) or {} for group in groups for part in ("weights", "input_activations"))
    other_bits = any((part.get("num_bits"), part.get("type")) != (8, "int") for part in parts)
    return other_bits or bool(scheme.get("kv_cache_scheme"))


def _in_use(config: Any) -> bool:
    model = config.model_config
    if config.cache_config.cache_dtype != "auto" or additional(config, *_CACHE_SWITCHES):
        return True
    if model.quantization == "ascend":
        return _modelslim(config.quant_config.quant_description)
    if model.quantization == "compressed-tensors":
        # vLLM looks in these three places, in this order.
        places = [(model.hf_config, "quantization_config"), (model.hf_text_config, "quantization_config")]
        schemes = (
            getattr(owner, key, None) for owner, key in [*places, (model.hf_config, "compression_config")]
        )
        return _compressed_tensors(next(filter(None, schemes), {}))
    return model.quantization is not None


FEATURE = Feature(
    flag="a checkpoint that is not W8A8, or a quantised KV cache",
    in_use=_in_use,
    code=r"w4a|w8a16|wna16|fp8|mxfp|kv_c8",
    beyond="the stand-in has no packed four-bit, MX or quantised-cache operators",
)
