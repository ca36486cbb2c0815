"""The quantisation that a checkpoint's name announces, as the files that its publisher would ship.

The published descriptions are on ModelScope only. These follow the usual recipes of Huawei's ModelSlim.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import product
from typing import Any, NamedTuple

_FEED_FORWARD = ("gate_proj", "up_proj", "down_proj")
#: A layer's modules, by what a recipe does with them. One list serves all models: unused names do no harm.
_ATTENTION = "q_proj k_proj v_proj o_proj q_a_proj q_b_proj kv_a_proj_with_mqa wq_a wq_b wkv indexer.wq_b"
_UNQUANTISED = """
    self_attn.kv_b_proj self_attn.indexer.wk self_attn.indexer.weights_proj self_attn.wo_a self_attn.wo_b
    self_attn.compressor.wkv self_attn.compressor.wgate self_attn.indexer.compressor.wkv
    self_attn.indexer.compressor.wgate linear_attn.in_proj_qkv linear_attn.in_proj_z linear_attn.in_proj_a
    linear_attn.in_proj_b linear_attn.out_proj linear_attn.conv1d mlp.gate mlp.shared_expert_gate
    self_attn.g_proj self_attn.b_proj self_attn.f_a_proj self_attn.f_b_proj self_attn.g_a_proj
    self_attn.g_b_proj embed_tokens eh_proj e_proj h_proj shared_head.head
"""
#: The vision towers of Qwen and of Kimi, which are not quantised. A miniature has two blocks.
_TOWER_BLOCKS = {
    "model.visual.blocks": ("attn.qkv", "attn.proj", "mlp.linear_fc1", "mlp.linear_fc2"),
    "vision_tower.encoder.blocks": ("wqkv", "wo", "mlp.fc0", "mlp.fc1"),
}
_PROJECTORS = """
    model.visual.merger.linear_fc1 model.visual.merger.linear_fc2 mm_projector.proj.0 mm_projector.proj.2
    model.visual.deepstack_merger_list.0.linear_fc1 model.visual.deepstack_merger_list.0.linear_fc2
"""


class Formats(NamedTuple):
    """ModelSlim's names for the formats of the three kinds of weights."""

    attention: str
    feed_forward: str
    experts: str


#: The first pattern that a checkpoint's name matches gives its formats.
_RECIPES = {
    r"w4a4.*(mxfp4|dv3)": Formats("W8A8_MXFP8", "W8A8_MXFP8", "W4A4_MXFP4"),
    r"w4a8.*mxfp": Formats("W8A8_MXFP8", "W8A8_MXFP8", "W4A8_MXFP"),
    r"mxfp8": Formats("W8A8_MXFP8", "W8A8_MXFP8", "W8A8_MXFP8"),
    r"w8a8sc": Formats("W8A8SC", "W8A8SC", "W8A8SC"),
    r"-w4a8": Formats("W8A8", "W8A8_DYNAMIC", "W4A8_DYNAMIC"),
    r"w8a8": Formats("W8A8", "W8A8_DYNAMIC", "W8A8_DYNAMIC"),
}


def formats_of(checkpoint: str) -> Formats | None:
    """Return None for a checkpoint that ModelSlim has not made."""
    found = (formats for pattern, formats in _RECIPES.items() if re.search(pattern, checkpoint.lower()))
    return next(found, None)


def description(
    formats: Formats, layers: Sequence[str], experts: Sequence[str], cache: str
) -> dict[str, Any]:
    """Return `quant_model_description.json`.

    `layers` are the prefixes of the layers' weights, and `experts` the modules of a layer's first expert.
    `cache` is the kind of attention whose cache has eight bits: `grouped`, `latent`, `sparse` or none.
    """
    modules = dict.fromkeys([*_PROJECTORS.split(), "lm_head", "mtp.fc"], "FLOAT")
    for blocks, names in _TOWER_BLOCKS.items():
        modules |= {f"{blocks}.{index}.{name}": "FLOAT" for index, name in product(range(2), names)}
    kinds: dict[str, Any] = {"version": "1.0.0", "group_size": 32 if "MXFP" in formats.experts else 0}
    for layer in layers:
        modules |= {f"{layer}.{name}": kind for name, kind in _modules(formats, experts)}
        kinds |= _cache(cache, f"{layer}.self_attn", formats)
    return kinds | {f"{name}.weight": kind for name, kind in modules.items()}


def _modules(formats: Formats, experts: Sequence[str]) -> Iterator[tuple[str, str]]:
    yield from ((f"self_attn.{name}", formats.attention) for name in _ATTENTION.split())
    yield from ((name, "FLOAT") for name in _UNQUANTISED.split())
    for part, name in product(("mlp", "mlp.shared_expert", "mlp.shared_experts"), _FEED_FORWARD):
        yield f"{part}.{name}", formats.feed_forward
    yield from ((name, formats.experts) for name in experts)


def _cache(kind: str, attention: str, formats: Formats) -> dict[str, str]:
    if kind == "sparse":
        indexer = "W8A8_MXFP8" if "MXFP" in formats.attention else "INT8_DYNAMIC"
        return {"indexer_quant_type": "INT8_DYNAMIC", f"{attention}.indexer.quant_type": indexer}
    if kind == "latent":
        return {"fa_quant_type": "FAKQuant", f"{attention}.fa_k.scale": "FAKQuant"}
    if kind == "grouped" and "MXFP" in formats.attention:
        return {"kv_cache_type": "K_DYNAMIC_V_STATIC_MXFP8_PER_CHANNEL"}
    if kind == "grouped":
        return {"kv_cache_type": "C8", f"{attention}.k_proj.kv_cache_scale": "C8"}
    return {}


def _compressed(form: str, weights: dict[str, Any], inputs: str | None, *ignored: str) -> dict[str, Any]:
    activations = inputs and {"num_bits": 8, "type": inputs, "strategy": "token", "dynamic": True}
    group = {"targets": ["Linear"], "weights": weights, "input_activations": activations}
    return {
        "quant_method": "compressed-tensors",
        "format": form,
        "config_groups": {"group_0": group},
        "ignore": ["lm_head", "re:.*mlp.gate$", "re:.*shared_expert_gate", "re:.*visual.*", *ignored],
    }


_INT4 = {"num_bits": 4, "type": "int", "strategy": "group", "group_size": 32}
_ONLY_EXPERTS = ("re:.*self_attn.*", "re:.*shared_experts.*", r"re:.*mlp\.(gate|up|gate_up|down)_proj.*")
#: The `quantization_config` of the checkpoints that other tools have made.
_CONFIGS = {
    r"kimi-k2-thinking": _compressed("pack-quantized", _INT4, None, *_ONLY_EXPERTS),
    r"quantized\.w4a8": _compressed(
        "int-quantized", {"num_bits": 4, "type": "int", "strategy": "channel"}, "int", *_ONLY_EXPERTS
    ),
    r"fp8-dynamic": _compressed(
        "float-quantized",
        {"num_bits": 8, "type": "float", "strategy": "channel"},
        "float",
        "re:.*linear_attn.*",
    ),
    r"deepseek-v4(\.1)?-flash(-\d+)?$": {
        "quant_method": "fp8",
        "activation_scheme": "dynamic",
        "fmt": "e4m3",
        "scale_fmt": "ue8m0",
        "weight_block_size": [128, 128],
    },
}


def config_of(checkpoint: str) -> dict[str, Any]:
    """Return what a checkpoint's `config.json` says of its quantisation, which is nothing for ModelSlim's."""
    found = (config for pattern, config in _CONFIGS.items() if re.search(pattern, checkpoint.lower()))
    return {"quantization_config": config} if (config := next(found, None)) else {}
