"""A DeepSeek-V4, with one layer of each kind: a window alone, and with keys compressed by 4 and by 128."""

from __future__ import annotations

import numpy

from ascend_compat.verify.inside.tiny.configs import FEED_FORWARD, HIDDEN, VOCABULARY
from ascend_compat.verify.inside.tiny.weights import Config, Shapes, Weights

_HEADS, _HEAD, _INDEX_HEAD, _RANK, _GROUPS, _EXPERTS, _RESIDUALS = 4, 512, 128, 64, 2, 8, 4
CONFIG: Config = {
    "architectures": ["DeepseekV4ForCausalLM"],
    "model_type": "deepseek_v4",
    "torch_dtype": "bfloat16",
    "vocab_size": VOCABULARY,
    "bos_token_id": 1,
    "eos_token_id": 2,
    "tie_word_embeddings": False,
    "hidden_size": HIDDEN,
    "hidden_act": "silu",
    "rms_norm_eps": 1e-6,
    "num_hidden_layers": 3,
    "num_nextn_predict_layers": 0,
    "compress_ratios": [0, 4, 128],
    "sliding_window": 128,
    "num_attention_heads": _HEADS,
    "num_key_value_heads": 1,
    "head_dim": _HEAD,
    "qk_rope_head_dim": 64,
    "q_lora_rank": _RANK,
    "o_lora_rank": _RANK,
    "o_groups": _GROUPS,
    "index_head_dim": _INDEX_HEAD,
    "index_n_heads": 64,
    "index_topk": 512,
    "max_position_embeddings": 2048,
    "rope_theta": 10000,
    "compress_rope_theta": 160000,
    "rope_scaling": {
        "type": "yarn",
        "factor": 2,
        "original_max_position_embeddings": 1024,
        "beta_fast": 32,
        "beta_slow": 1,
    },
    "hc_mult": _RESIDUALS,
    "hc_eps": 1e-6,
    "hc_sinkhorn_iters": 20,
    "moe_intermediate_size": FEED_FORWARD,
    "n_routed_experts": _EXPERTS,
    "n_shared_experts": 1,
    "num_experts_per_tok": 2,
    "num_hash_layers": 1,
    "norm_topk_prob": True,
    "routed_scaling_factor": 1.5,
    "scoring_func": "sqrtsoftplus",
    "topk_method": "noaux_tc",
    "swiglu_limit": 10.0,
}


def _compressor(prefix: str, ratio: int, size: int) -> Shapes:
    width = size * (2 if ratio == 4 else 1)  # the shorter spans overlap
    yield f"{prefix}.compressor.ape", (ratio, width)
    yield f"{prefix}.compressor.wkv.weight", (width, HIDDEN)
    yield f"{prefix}.compressor.wgate.weight", (width, HIDDEN)
    yield f"{prefix}.compressor.norm.weight", (size,)


def _mixer(prefix: str, outputs: int, scales: int) -> Shapes:
    yield f"{prefix}_fn", (outputs, _RESIDUALS * HIDDEN)
    yield f"{prefix}_base", (outputs,)
    yield f"{prefix}_scale", (scales,)


def _layer(ratio: int) -> Shapes:
    for part in ("attn", "ffn"):
        yield f"{part}_norm.weight", (HIDDEN,)
        yield from _mixer(f"hc_{part}", (2 + _RESIDUALS) * _RESIDUALS, 3)
    yield "attn.attn_sink", (_HEADS,)
    yield "attn.wq_a.weight", (_RANK, HIDDEN)
    yield "attn.q_norm.weight", (_RANK,)
    yield "attn.wq_b.weight", (_HEADS * _HEAD, _RANK)
    yield "attn.wkv.weight", (_HEAD, HIDDEN)
    yield "attn.kv_norm.weight", (_HEAD,)
    yield "attn.wo_a.weight", (_GROUPS * _RANK, _HEADS * _HEAD // _GROUPS)
    yield "attn.wo_b.weight", (HIDDEN, _GROUPS * _RANK)
    if ratio:
        yield from _compressor("attn", ratio, _HEAD)
        yield "ffn.gate.bias", (_EXPERTS,)
    if ratio == 4:
        yield "attn.indexer.wq_b.weight", (CONFIG["index_n_heads"] * _INDEX_HEAD, _RANK)
        yield "attn.indexer.weights_proj.weight", (CONFIG["index_n_heads"], HIDDEN)
        yield from _compressor("attn.indexer", ratio, _INDEX_HEAD)
    yield "ffn.gate.weight", (_EXPERTS, HIDDEN)
    for expert in ("shared_experts", *(f"experts.{number}" for number in range(_EXPERTS))):
        yield f"ffn.{expert}.w1.weight", (FEED_FORWARD, HIDDEN)
        yield f"ffn.{expert}.w2.weight", (HIDDEN, FEED_FORWARD)
        yield f"ffn.{expert}.w3.weight", (FEED_FORWARD, HIDDEN)


def _shapes() -> Shapes:
    yield "embed.weight", (VOCABULARY, HIDDEN)
    yield "head.weight", (VOCABULARY, HIDDEN)
    yield "norm.weight", (HIDDEN,)
    yield from _mixer("hc_head", _RESIDUALS, 1)
    for index, ratio in enumerate(CONFIG["compress_ratios"]):
        yield from ((f"layers.{index}.{name}", shape) for name, shape in _layer(ratio))


def weights() -> Weights:
    """Return seeded weights, under the names of DeepSeek's own checkpoint."""
    random = numpy.random.RandomState(4)
    made = {
        name: (random.standard_normal(shape) / shape[-1] ** 0.5 + ("norm" in name)).astype("float32")
        for name, shape in _shapes()
    }
    # The first layer chooses its experts by the token's id.
    choices = random.random_sample((VOCABULARY, _EXPERTS)).argsort(1)[:, : CONFIG["num_experts_per_tok"]]
    return made | {"layers.0.ffn.gate.tid2eid": choices.astype("int32")}
