"""A GLM-5: latent attention to the tokens that an indexer chooses."""

from __future__ import annotations

import numpy

from ascend_compat.verify.inside.tiny.configs import HIDDEN, LAYERS, MOE
from ascend_compat.verify.inside.tiny.weights import Config, Weights, random_weights

CONFIG: Config = MOE | {
    "architectures": ["GlmMoeDsaForCausalLM"],
    "model_type": "glm_moe_dsa",
    "qk_nope_head_dim": 192,
    "v_head_dim": 256,
    "index_head_dim": 128,
    "index_n_heads": 32,
    "index_topk": 2048,
    "rope_interleave": True,
    "indexer_rope_interleave": True,
}


def weights() -> Weights:
    """Return the weights of a DeepSeek-V3 with GLM-5's head sizes, and an indexer for each layer."""
    random, made = numpy.random.RandomState(2), random_weights(CONFIG)
    heads, size = CONFIG["index_n_heads"], CONFIG["index_head_dim"]
    shapes = {
        "wq_b.weight": (heads * size, CONFIG["q_lora_rank"]),
        "wk.weight": (size, HIDDEN),
        "weights_proj.weight": (heads, HIDDEN),
        "k_norm.weight": (size,),
        "k_norm.bias": (size,),
    }
    for layer in range(LAYERS):
        for name, shape in shapes.items():
            values = random.standard_normal(shape) / shape[-1] ** 0.5 + (name == "k_norm.weight")
            made[f"model.layers.{layer}.self_attn.indexer.{name}"] = values.astype("float32")
    return made
