"""Writes the small files of full-size models, for `tutorials.py`. It runs in a pair's Python.

Each config is its transformers class's defaults, with the published sizes where those are another model's.
All share one tokenizer.
"""

from __future__ import annotations

import json
import re
import sys
from pathlib import Path
from typing import Any

import torch
import transformers

TOKENIZER = "HuggingFaceTB/SmolLM2-135M-Instruct"
_VISION_TOKENS = {
    "vision_start_token_id": "<|vision_start|>",
    "vision_end_token_id": "<|vision_end|>",
    "image_token_id": "<|image_pad|>",
    "video_token_id": "<|video_pad|>",
}
_CHAT_WITH_IMAGES = (
    "{% for message in messages %}{% for part in message.content %}{% if part.type == 'text' %}"
    "{{ part.text }}{% else %}<|vision_start|><|image_pad|><|vision_end|>{% endif %}{% endfor %}{% endfor %}"
)


def _sizes(layers: int, hidden: int, heads: int, shared: int, **more: Any) -> dict[str, Any]:
    sizes = {"num_hidden_layers": layers, "hidden_size": hidden, "num_attention_heads": heads}
    return sizes | {"num_key_value_heads": shared, "head_dim": 128, **more}


_LATENT = {"topk_method": "noaux_tc", "scoring_func": "sigmoid", "moe_layer_freq": 1}
_MROPE = {"rope_type": "default", "rope_theta": 5e6, "mrope_section": [24, 20, 20], "mrope_interleaved": True}
_INT4 = {"num_bits": 4, "type": "int", "strategy": "group", "group_size": 32, "symmetric": True}
_INT4_EXPERTS = {
    "quant_method": "compressed-tensors",
    "format": "pack-quantized",
    "config_groups": {"group_0": {"targets": ["Linear"], "weights": _INT4, "input_activations": None}},
    "ignore": [
        "lm_head",
        "re:.*self_attn.*",
        "re:.*shared_experts.*",
        r"re:.*mlp\.(gate|up|gate_up|down)_proj.*",
    ],
}
#: The architecture, what differs from the defaults, and whether it is in W8A8.
MODELS: dict[str, tuple[str, dict[str, Any], bool]] = {
    "qwen3-w8a8": ("Qwen3ForCausalLM", _sizes(64, 5120, 64, 8, intermediate_size=25600), True),
    "qwen3-embedding": ("Qwen3ForCausalLM", _sizes(28, 1024, 16, 8, tie_word_embeddings=True), False),
    "qwen3-moe-w8a8": ("Qwen3MoeForCausalLM", _sizes(48, 2048, 32, 4, norm_topk_prob=True), True),
    "qwen3-next": ("Qwen3NextForCausalLM", {}, False),
    "qwen3-vl-w8a8": (
        "Qwen3VLForConditionalGeneration",
        {
            "text_config": _sizes(36, 4096, 32, 8, rope_parameters=_MROPE),
            "vision_config": {"out_hidden_size": 4096},
        },
        True,
    ),
    "deepseek-v3-w8a8": ("DeepseekV3ForCausalLM", _LATENT | {"num_nextn_predict_layers": 1}, True),
    "glm4-moe-w8a8": (
        "Glm4MoeForCausalLM",
        _sizes(92, 5120, 96, 8, n_routed_experts=160, first_k_dense_replace=3, use_qk_norm=True)
        | {"attention_bias": True, "routed_scaling_factor": 2.5, "num_nextn_predict_layers": 1},
        True,
    ),
    "kimi-k2-int4": (
        "DeepseekV3ForCausalLM",
        _LATENT
        | {"n_routed_experts": 384, "n_group": 1, "topk_group": 1, "first_k_dense_replace": 1}
        | {"num_attention_heads": 64, "num_key_value_heads": 64, "vocab_size": 163840}
        | {"quantization_config": _INT4_EXPERTS},
        False,
    ),
    "minimax-m2-w8a8": (
        "MiniMaxM2ForCausalLM",
        {"rotary_dim": 64, "scoring_func": "sigmoid", "use_routing_bias": True, "use_qk_norm": True},
        True,
    ),
    "eagle3": (
        "LlamaForCausalLM",
        _sizes(1, 2048, 32, 4, vocab_size=151936, draft_vocab_size=32000)
        | {"architectures": ["LlamaForCausalLMEagle3"]},
        False,
    ),
}


def _description(model: Any) -> dict[str, str]:
    """As msModelSlim's W8A8: attention with fixed input scales, and feed-forward layers with dynamic ones."""
    names = list(model.state_dict())
    for fused in [name for name in names if name.endswith("experts.gate_up_proj")]:
        experts = f"{fused.removesuffix('.gate_up_proj')}.0"
        if model.config.model_type == "minimax_m2":
            names += [
                f"{experts}.{part}.weight".replace("mlp", "block_sparse_moe") for part in ("w1", "w2", "w3")
            ]
        else:
            names += [f"{experts}.{part}_proj.weight" for part in ("gate", "up", "down")]
    kinds = dict.fromkeys(names, "FLOAT")
    for name in (name for name in names if name.endswith(".weight") and "visual" not in name):
        if re.search(r"self_attn\.(?!kv_b).*_proj", name):
            kinds[name] = "W8A8"
        elif re.search(r"(gate|up|down)_proj\.|\.w\d\.", name):
            kinds[name] = "W8A8_DYNAMIC"
    if getattr(model.config, "num_nextn_predict_layers", 0):
        last, draft = (f"model.layers.{model.config.num_hidden_layers - back}." for back in (1, 0))
        kinds |= {name.replace(last, draft): kind for name, kind in kinds.items()}
        kinds |= {
            f"{draft}{part}.weight": "FLOAT" for part in ("embed_tokens", "eh_proj", "shared_head.head")
        }
    return kinds


def write(folder: Path, architecture: str, sizes: dict[str, Any], quantised: bool) -> None:
    kind, tokenizer = (
        getattr(transformers, architecture),
        transformers.AutoTokenizer.from_pretrained(TOKENIZER),
    )
    if "vision_config" in sizes:
        tokenizer.add_tokens(list(_VISION_TOKENS.values()), special_tokens=True)
        sizes = sizes | {key: tokenizer.convert_tokens_to_ids(each) for key, each in _VISION_TOKENS.items()}
        images = transformers.Qwen2VLImageProcessor(patch_size=16)
        videos = transformers.Qwen3VLVideoProcessor()
        transformers.Qwen3VLProcessor(images, tokenizer, videos, _CHAT_WITH_IMAGES).save_pretrained(folder)
    else:
        tokenizer.save_pretrained(folder)
    config = kind.config_class(**{"architectures": [architecture], "dtype": "bfloat16", **sizes})
    config.save_pretrained(folder)
    if quantised:
        with torch.device("meta"):
            description = _description(kind(config))
        (folder / "quant_model_description.json").write_text(json.dumps(description), encoding="utf-8")


if __name__ == "__main__":
    for name, model in MODELS.items():
        write(Path(sys.argv[1], name), *model)
