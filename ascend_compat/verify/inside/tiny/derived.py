"""What is made from a tiny model's weights: drafters, an adapter, and its quantised forms."""

from __future__ import annotations

from typing import Any

import numpy

from ascend_compat.verify.inside.tiny.configs import HIDDEN, LAYERS
from ascend_compat.verify.inside.tiny.weights import Weights

ADAPTER = {"peft_type": "LORA", "r": 8, "lora_alpha": 16, "target_modules": ["q_proj", "v_proj", "down_proj"]}
COMPRESSED_TENSORS = {
    "quant_method": "compressed-tensors",
    "format": "int-quantized",
    "quantization_status": "compressed",
    "ignore": ["lm_head", "re:.*mlp.gate$"],
    "config_groups": {
        "group_0": {
            "targets": ["Linear"],
            "weights": {"num_bits": 8, "type": "int", "symmetric": True, "strategy": "channel"},
            "input_activations": {
                "num_bits": 8,
                "type": "int",
                "symmetric": True,
                "strategy": "token",
                "dynamic": True,
            },
        }
    },
}
_INPUT_SCALE = 5 / 127  # the inputs of attention are normalised, and stay within 5


def _mixer() -> Any:
    """Passes on the token's embedding and a little of the hidden state, so that drafts are often right."""
    return numpy.hstack([numpy.eye(HIDDEN), 0.1 * numpy.eye(HIDDEN)]).astype("float32")


def _layer(weights: Weights, index: int) -> Weights:
    prefix = f"model.layers.{index}."
    return {name.removeprefix(prefix): each for name, each in weights.items() if name.startswith(prefix)}


def with_mtp(weights: Weights) -> Weights:
    """DeepSeek's draft layer follows the model's own."""
    draft = _layer(weights, LAYERS - 1) | {
        "embed_tokens.weight": weights["model.embed_tokens.weight"],
        "enorm.weight": numpy.ones(HIDDEN, "float32"),
        "hnorm.weight": numpy.ones(HIDDEN, "float32"),
        "eh_proj.weight": _mixer(),
        "shared_head.norm.weight": weights["model.norm.weight"],
        "shared_head.head.weight": weights["lm_head.weight"],
    }
    return weights | {f"model.layers.{LAYERS}.{name}": each for name, each in draft.items()}


def eagle(weights: Weights) -> Weights:
    layer = {f"layers.0.{name}": each for name, each in _layer(weights, 0).items() if "input_" not in name}
    return layer | {"fc.weight": _mixer(), "embed_tokens.weight": weights["model.embed_tokens.weight"]}


def adapter(weights: Weights) -> tuple[Weights, Weights]:
    """The adapter's weights, and the model's with it merged in."""
    random, merged = numpy.random.RandomState(1), dict(weights)
    own: Weights = {}
    rank: Any = ADAPTER["r"]
    for name, weight in weights.items():
        if name.split(".")[-2] in ADAPTER["target_modules"]:  # type: ignore[operator]
            first = (random.standard_normal((rank, weight.shape[1])) / weight.shape[1] ** 0.5).astype(
                "float32"
            )
            second = (0.1 * random.standard_normal((weight.shape[0], rank))).astype("float32")
            module = f"base_model.model.{name.removesuffix('.weight')}"
            own |= {f"{module}.lora_A.weight": first, f"{module}.lora_B.weight": second}
            merged[name] = weight + ADAPTER["lora_alpha"] / rank * second @ first
    return own, merged


def quantised(weights: Weights) -> tuple[Weights, Weights]:
    """Every projection in eight bits with a scale for each row, and the weights that this stands for."""
    stored, meant = dict(weights), dict(weights)
    for name in [name for name in weights if name.endswith("_proj.weight")]:
        scale = abs(weights[name]).max(1, keepdims=True) / 127
        stored[name], stored[f"{name}_scale"] = (weights[name] / scale).round().astype("int8"), scale
        meant[name] = stored[name] * scale
    return stored, meant


def for_modelslim(stored: Weights) -> tuple[Weights, dict[str, str]]:
    """Huawei's own format and its description. Attention gets fixed input scales, and the rest dynamic."""
    stored, kinds = dict(stored), dict.fromkeys(stored, "FLOAT")
    for module in [name.removesuffix(".weight_scale") for name in stored if name.endswith("_scale")]:
        scale, fixed = stored[f"{module}.weight_scale"], "self_attn" in module
        more = {"weight_offset": numpy.zeros_like(scale)}
        if fixed:
            more |= {
                "input_scale": numpy.array([_INPUT_SCALE], "float32"),
                "input_offset": numpy.zeros(1, "float32"),
                "deq_scale": scale[:, 0] * _INPUT_SCALE,
                "quant_bias": numpy.zeros(len(scale), "int32"),
            }
        stored |= {f"{module}.{name}": each for name, each in more.items()}
        names = (f"{module}.{name}" for name in ("weight", "weight_scale", *more))
        kinds |= dict.fromkeys(names, "W8A8" if fixed else "W8A8_DYNAMIC")
    return stored, kinds
