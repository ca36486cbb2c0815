"""Writes the tiny models: random weights from a fixed seed, in files that every transformers can read.

Head sizes are those of the full models, since Ascend's attention kernels take no others.
"""

from __future__ import annotations

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ascend_compat.verify.inside.job import main

VOCABULARY, HIDDEN, FEED_FORWARD, LAYERS = 256, 128, 128, 2

_SHARED: dict[str, Any] = {
    "vocab_size": VOCABULARY,
    "hidden_size": HIDDEN,
    "intermediate_size": FEED_FORWARD,
    "num_hidden_layers": LAYERS,
    "num_attention_heads": 4,
    "hidden_act": "silu",
    "max_position_embeddings": 2048,
    "rms_norm_eps": 1e-6,
    "rope_theta": 10000.0,
    "tie_word_embeddings": False,
    "torch_dtype": "float32",
    "bos_token_id": 1,
    "eos_token_id": 2,
}
DENSE = _SHARED | {
    "architectures": ["LlamaForCausalLM"],
    "model_type": "llama",
    "num_key_value_heads": 2,
    "head_dim": 128,
}
MOE = _SHARED | {
    "architectures": ["DeepseekV3ForCausalLM"],
    "model_type": "deepseek_v3",
    "num_key_value_heads": 4,
    "q_lora_rank": 64,
    "kv_lora_rank": 512,
    "qk_nope_head_dim": 128,
    "qk_rope_head_dim": 64,
    "v_head_dim": 128,
    "first_k_dense_replace": 1,
    "moe_layer_freq": 1,
    "moe_intermediate_size": FEED_FORWARD,
    "n_routed_experts": 8,
    "n_shared_experts": 1,
    "num_experts_per_tok": 2,
    "n_group": 2,
    "topk_group": 1,
    "topk_method": "noaux_tc",
    "scoring_func": "sigmoid",
    "norm_topk_prob": True,
    "routed_scaling_factor": 2.5,  # not 1, so that applying it twice or never shows
    "num_nextn_predict_layers": 0,
}

Shapes = Iterator[tuple[str, tuple[int, ...]]]


def _feed_forward(prefix: str) -> Shapes:
    yield f"{prefix}.gate_proj.weight", (FEED_FORWARD, HIDDEN)
    yield f"{prefix}.up_proj.weight", (FEED_FORWARD, HIDDEN)
    yield f"{prefix}.down_proj.weight", (HIDDEN, FEED_FORWARD)


def _attention(config: dict[str, Any]) -> Shapes:
    heads = config["num_attention_heads"]
    if "kv_lora_rank" not in config:
        size = config["head_dim"]
        yield "q_proj", (heads * size, HIDDEN)
        yield "k_proj", (config["num_key_value_heads"] * size, HIDDEN)
        yield "v_proj", (config["num_key_value_heads"] * size, HIDDEN)
        yield "o_proj", (HIDDEN, heads * size)
        return
    query, latent = config["q_lora_rank"], config["kv_lora_rank"]
    plain, rotated, value = config["qk_nope_head_dim"], config["qk_rope_head_dim"], config["v_head_dim"]
    yield "q_a_proj", (query, HIDDEN)
    yield "q_a_layernorm", (query,)
    yield "q_b_proj", (heads * (plain + rotated), query)
    yield "kv_a_proj_with_mqa", (latent + rotated, HIDDEN)
    yield "kv_a_layernorm", (latent,)
    yield "kv_b_proj", (heads * (plain + value), latent)
    yield "o_proj", (HIDDEN, heads * value)


def _shapes(config: dict[str, Any]) -> Shapes:
    yield "model.embed_tokens.weight", (VOCABULARY, HIDDEN)
    yield "model.norm.weight", (HIDDEN,)
    yield "lm_head.weight", (VOCABULARY, HIDDEN)
    for index in range(LAYERS):
        layer = f"model.layers.{index}"
        yield f"{layer}.input_layernorm.weight", (HIDDEN,)
        yield f"{layer}.post_attention_layernorm.weight", (HIDDEN,)
        yield from ((f"{layer}.self_attn.{name}.weight", shape) for name, shape in _attention(config))
        if index < config.get("first_k_dense_replace", LAYERS):
            yield from _feed_forward(f"{layer}.mlp")
            continue
        experts = config["n_routed_experts"]
        yield f"{layer}.mlp.gate.weight", (experts, HIDDEN)
        yield f"{layer}.mlp.gate.e_score_correction_bias", (experts,)
        yield from _feed_forward(f"{layer}.mlp.shared_experts")
        for expert in range(experts):
            yield from _feed_forward(f"{layer}.mlp.experts.{expert}")


def _weights(config: dict[str, Any]) -> dict[str, Any]:
    """Scaled so that attention, the experts and the last token all move the output."""
    import numpy

    random = numpy.random.RandomState(0)  # the one generator whose stream NumPy never changes
    weights = {}
    for name, shape in _shapes(config):
        noise = random.standard_normal(shape)
        if len(shape) == 1:
            weights[name] = 0.1 * noise + name.endswith("weight")
        elif "embed" in name:
            weights[name] = noise
        else:
            weights[name] = noise / shape[1] ** 0.5
    # Sixteen tokens take most of the probability, so sampled text repeats and n-gram drafts can be right.
    weights["lm_head.weight"][ord("A") : ord("Q")] *= 4
    return {name: tensor.astype("float32") for name, tensor in weights.items()}


def _write_tokenizer(folder: Path) -> None:
    """One token for each byte."""
    from tokenizers import Tokenizer, decoders, models, pre_tokenizers

    alphabet = sorted(pre_tokenizers.ByteLevel.alphabet())
    tokenizer = Tokenizer(models.BPE({symbol: index for index, symbol in enumerate(alphabet)}, []))
    tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    tokenizer.decoder = decoders.ByteLevel()
    tokenizer.save(str(folder / "tokenizer.json"))
    (folder / "tokenizer_config.json").write_text(json.dumps({"tokenizer_class": "PreTrainedTokenizerFast"}))


def write(folder: str) -> None:
    from safetensors.numpy import save_file

    for name, config in {"dense": DENSE, "moe": MOE}.items():
        model = Path(folder, name)
        model.mkdir(parents=True)
        (model / "config.json").write_text(json.dumps(config, indent=2))
        save_file(_weights(config), model / "model.safetensors", metadata={"format": "pt"})
        _write_tokenizer(model)


if __name__ == "__main__":
    main(write)
