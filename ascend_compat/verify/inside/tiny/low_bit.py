"""Mixtures of experts with weights of four bits, and in the MX formats."""

from __future__ import annotations

from typing import Any

import numpy

from ascend_compat.verify.inside.tiny.configs import DENSE, FEED_FORWARD
from ascend_compat.verify.inside.tiny.weights import Weights

Description = dict[str, Any]
_GROUP = 32
#: ModelSlim splits the bias of a down projection into a share for each of up to this many ranks.
_SHARES = 16

#: vllm-ascend 0.23 loads the scales of a C8 cache for three families only, and the Qwen3 MoE is none of them.
GLM4_MOE = DENSE | {
    "architectures": ["Glm4MoeForCausalLM"],
    "model_type": "glm4_moe",
    "partial_rotary_factor": 0.5,
    "first_k_dense_replace": 1,
    "moe_intermediate_size": FEED_FORWARD,
    "n_routed_experts": 8,
    "n_shared_experts": 1,
    "num_experts_per_tok": 2,
    "routed_scaling_factor": 2.5,
    "num_nextn_predict_layers": 0,
}
W4A16 = {
    "quant_method": "compressed-tensors",
    "format": "pack-quantized",
    "quantization_status": "compressed",
    "ignore": ["lm_head", "re:.*self_attn.*", "re:.*mlp.gate$"],
    "config_groups": {
        "group_0": {
            "targets": ["Linear"],
            "weights": {
                "num_bits": 4,
                "type": "int",
                "symmetric": True,
                "strategy": "group",
                "group_size": _GROUP,
            },
        }
    },
}


def _modules(weights: Weights, part: str) -> list[str]:
    return [
        name.removesuffix(".weight") for name in weights if part in name and name.endswith("_proj.weight")
    ]


def _store(stored: Weights, kinds: Description, module: str, kind: str, **tensors: Any) -> None:
    for name, tensor in tensors.items():
        stored[f"{module}.{name}"], kinds[f"{module}.{name}"] = numpy.ascontiguousarray(tensor), kind


def w4a16(weights: Weights) -> tuple[Weights, Weights]:
    """Return the experts packed as compressed-tensors does, and the weights that this stands for."""
    stored, meant = dict(weights), dict(weights)
    for module in _modules(weights, ".experts."):
        weight = stored.pop(f"{module}.weight")
        groups = weight.reshape(len(weight), -1, _GROUP)
        scale = abs(groups).max(2, keepdims=True) / 7
        values = (groups / scale).round()
        nibbles = (values + 8).astype("uint32").reshape(len(weight), -1, 8)
        packed = (nibbles << numpy.arange(0, 32, 4, dtype="uint32")).sum(2, dtype="uint32")
        stored[f"{module}.weight_packed"] = packed.view("int32")
        stored[f"{module}.weight_scale"] = numpy.ascontiguousarray(scale[..., 0])
        stored[f"{module}.weight_shape"] = numpy.array(weight.shape, "int32")
        meant[f"{module}.weight"] = (values * scale).reshape(weight.shape)
    return stored, meant


def w4a8_with_int8_cache(weights: Weights) -> tuple[Weights, Description]:
    """Return ModelSlim's form, in which a byte holds the weights of two rows, and its description."""
    random = numpy.random.RandomState(3)
    stored, kinds = dict(weights), dict.fromkeys(weights, "FLOAT")
    for module in _modules(weights, "mlp."):
        # As in published checkpoints, the other feed-forward layers have eight bits.
        weight = weights[f"{module}.weight"]
        scale = abs(weight).max(1, keepdims=True) / 127
        tensors = {"weight_scale": scale, "weight_offset": numpy.zeros_like(scale)}
        _store(
            stored, kinds, module, "W8A8_DYNAMIC", weight=(weight / scale).round().astype("int8"), **tensors
        )
    for module in _modules(weights, ".experts."):
        weight = weights[f"{module}.weight"]
        scale = abs(weight).max(1, keepdims=True) / 7
        values = (weight / scale).round().astype("int8")
        shares = (8 * values * scale).reshape(len(weight), _SHARES if "down_proj" in module else 1, -1)
        tensors = {
            "weight": (values[::2] & 15) | (values[1::2] << 4),
            "weight_scale": scale,
            "weight_offset": numpy.zeros_like(scale),
            "scale_bias": shares.sum(2),
        }
        _store(stored, kinds, module, "W4A8_DYNAMIC", **tensors)
    for module in _modules(weights, "k_proj") + _modules(weights, "v_proj"):
        # Each channel has a scale of its own, so that one which is lost or misplaced shows.
        scale = random.uniform(0.03, 0.06, len(weights[f"{module}.weight"])).astype("float32")
        _store(stored, kinds, module, "C8", kv_cache_scale=scale, kv_cache_offset=numpy.zeros_like(scale))
    return stored, {**kinds, "version": "1.0.0", "group_size": 0, "kv_cache_type": "C8"}


def mx(weights: Weights) -> tuple[Weights, Description]:
    """Return ModelSlim's MXFP8, with MXFP4 for the last layer's experts, and its description.

    NumPy has no floating type of eight bits. Whole numbers up to 7 are exact in it, and vLLM converts them.
    """
    stored, kinds = dict(weights), dict.fromkeys(weights, "FLOAT")
    for module in _modules(weights, "layers."):
        weight = weights[f"{module}.weight"]
        groups = weight.reshape(len(weight), -1, _GROUP)
        power = numpy.ceil(numpy.log2(abs(groups).max(2, keepdims=True) / 4))
        values, kind = (groups / 2**power).round().reshape(weight.shape), "W8A8_MXFP8"
        if "layers.1.mlp" in module:
            # The four bits are a sign and the place in 0, 0.5, 1, 1.5, 2, 3, 4 and 6.
            codes = (numpy.array([0, 2, 4, 5, 6])[abs(values).astype(int)] + 8 * (values < 0)).astype("uint8")
            values, kind = codes[:, ::2] | (codes[:, 1::2] << 4), "W4A8_MXFP"
        _store(stored, kinds, module, kind, weight=values, weight_scale=(power[..., 0] + 127).astype("uint8"))
    return stored, {**kinds, "group_size": _GROUP}
