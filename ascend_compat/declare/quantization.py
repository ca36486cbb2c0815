"""Names the quantised formats that a launch uses, for the features that recognise them."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, Literal

from ascend_compat.declare.feature import additional

Format = Literal["w8a8", "w4a8-experts", "int8-cache", "w4a16", "mx", "other"]

# ModelSlim declares a quantised cache in one of these keys, for the whole model or for one layer.
_CACHE_KEYS = ("kv_cache_type", "fa_quant_type", "indexer_quant_type", ".self_attn.quant_type")
_CACHE_SWITCHES = ("enable_sparse_c8", "enable_sparse_sfa_c8", "enable_sparse_li_c8")


def formats(config: Any) -> set[Format]:
    """Return the formats of the weights and of the KV cache in a `VllmConfig`."""
    model = config.model_config
    found: set[Format] = set()
    if config.cache_config.cache_dtype != "auto" or additional(config, *_CACHE_SWITCHES):
        found.add("other")
    if model.quantization == "ascend":
        found.update(_modelslim(config.quant_config.quant_description))
    elif model.quantization == "compressed-tensors":
        # vLLM looks in these three places, in this order.
        places = [(model.hf_config, "quantization_config"), (model.hf_text_config, "quantization_config")]
        schemes = (
            getattr(owner, key, None) for owner, key in [*places, (model.hf_config, "compression_config")]
        )
        found.update(_compressed_tensors(next(filter(None, schemes), {})))
    elif model.quantization is not None:
        found.add("other")
    return found


def _modelslim(description: dict[str, Any]) -> Iterator[Format]:
    for name, kind in description.items():
        if not kind or kind == "FLOAT":
            continue
        if name.endswith(_CACHE_KEYS):
            yield "int8-cache" if (name, kind) == ("kv_cache_type", "C8") else "other"
        elif name.endswith(".weight"):
            yield _modelslim_weight(kind, ".experts." in name, per_channel=not description.get("group_size"))


def _modelslim_weight(kind: str, expert: bool, per_channel: bool) -> Format:
    if kind in ("W8A8", "W8A8_DYNAMIC"):
        return "w8a8"
    if kind == "W4A8_DYNAMIC" and expert and per_channel:
        return "w4a8-experts"
    if kind == "W8A8_MXFP8" or (kind == "W4A8_MXFP" and expert):
        return "mx"
    return "other"


def _compressed_tensors(scheme: dict[str, Any]) -> Iterator[Format]:
    if scheme.get("kv_cache_scheme"):
        yield "other"
    for group in scheme.get("config_groups", {}).values():
        parts = (group.get(part) or {} for part in ("weights", "input_activations"))
        weights, inputs = ((part.get("num_bits"), part.get("type")) for part in parts)
        if weights == inputs == (8, "int"):
            yield "w8a8"
        else:
            yield "w4a16" if (weights, inputs) == ((4, "int"), (None, None)) else "other"
