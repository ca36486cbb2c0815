"""The weights that a config calls for, under the names of the full model's checkpoint."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import numpy

from ascend_compat.verify.inside.tiny.configs import FEED_FORWARD, HIDDEN, LAYERS

Config = dict[str, Any]
Weights = dict[str, Any]
Shapes = Iterator[tuple[str, tuple[int, ...]]]

_NORMS_ADD_ONE = ("gemma3_text", "qwen3_next")


def _under(prefix: str, shapes: Shapes) -> Shapes:
    return ((f"{prefix}.{name}", shape) for name, shape in shapes)


def _feed_forward(width: int = HIDDEN) -> Shapes:
    yield "gate_proj.weight", (FEED_FORWARD, width)
    yield "up_proj.weight", (FEED_FORWARD, width)
    yield "down_proj.weight", (width, FEED_FORWARD)


def _with_biases(shapes: Shapes) -> Shapes:
    for name, shape in shapes:
        yield from ((name, shape), (name.replace("weight", "bias"), shape[:1]))


def _attention(config: Config) -> Shapes:
    kind, heads, size = config["model_type"], config["num_attention_heads"], config.get("head_dim", HIDDEN)
    gated = 2 if kind == "qwen3_next" else 1
    widths = {"q": heads * gated, "k": config["num_key_value_heads"], "v": config["num_key_value_heads"]}
    inputs = ((f"{name}_proj.weight", (width * size, HIDDEN)) for name, width in widths.items())
    yield from _with_biases(inputs) if kind == "qwen2_5_vl" else inputs
    yield "o_proj.weight", (HIDDEN, heads * size)
    if kind.startswith(("qwen3", "gemma3")):
        yield from (("q_norm.weight", (size,)), ("k_norm.weight", (size,)))


def _latent_attention(config: Config) -> Shapes:
    heads, query, latent = config["num_attention_heads"], config["q_lora_rank"], config["kv_lora_rank"]
    plain, rotated, value = config["qk_nope_head_dim"], config["qk_rope_head_dim"], config["v_head_dim"]
    yield "q_a_proj.weight", (query, HIDDEN)
    yield "q_a_layernorm.weight", (query,)
    yield "q_b_proj.weight", (heads * (plain + rotated), query)
    yield "kv_a_proj_with_mqa.weight", (latent + rotated, HIDDEN)
    yield "kv_a_layernorm.weight", (latent,)
    yield "kv_b_proj.weight", (heads * (plain + value), latent)
    yield "o_proj.weight", (HIDDEN, heads * value)


def _linear_attention(config: Config) -> Shapes:
    heads, size = config["linear_num_value_heads"], config["linear_value_head_dim"]
    keys, values = config["linear_num_key_heads"] * config["linear_key_head_dim"], heads * size
    yield "in_proj_qkvz.weight", (2 * keys + 2 * values, HIDDEN)
    yield "in_proj_ba.weight", (2 * heads, HIDDEN)
    yield "conv1d.weight", (2 * keys + values, 1, config["linear_conv_kernel_dim"])
    yield from (("dt_bias", (heads,)), ("A_log", (heads,)), ("norm.weight", (size,)))
    yield "out_proj.weight", (HIDDEN, values)


def _experts(config: Config) -> Shapes:
    experts = config.get("n_routed_experts") or config["num_experts"]
    yield "gate.weight", (experts, HIDDEN)
    if "n_shared_experts" in config:
        yield "gate.e_score_correction_bias", (experts,)
        yield from _under("shared_experts", _feed_forward())
    if "shared_expert_intermediate_size" in config:
        yield "shared_expert_gate.weight", (1, HIDDEN)
        yield from _under("shared_expert", _feed_forward())
    for expert in range(experts):
        yield from _under(f"experts.{expert}", _feed_forward())


def _layer(config: Config, index: int) -> Shapes:
    yield "input_layernorm.weight", (HIDDEN,)
    yield "post_attention_layernorm.weight", (HIDDEN,)
    if config["model_type"] == "gemma3_text":
        yield from ((f"{when}_feedforward_layernorm.weight", (HIDDEN,)) for when in ("pre", "post"))
    if "layer_types" in config and config["layer_types"][index] == "linear_attention":
        yield from _under("linear_attn", _linear_attention(config))
    else:
        yield from _under(
            "self_attn", (_latent_attention if "kv_lora_rank" in config else _attention)(config)
        )
    routed = "num_experts_per_tok" in config and index >= config.get("first_k_dense_replace", 0)
    yield from _under("mlp", _experts(config) if routed else _feed_forward())


def _vision_tower(config: Config) -> Shapes:
    width, patch = config["hidden_size"], config["patch_size"]
    merged = width * config["spatial_merge_size"] ** 2
    yield "patch_embed.proj.weight", (width, 3, config["temporal_patch_size"], patch, patch)
    for index in range(config["depth"]):
        attention = [("attn.qkv.weight", (3 * width, width)), ("attn.proj.weight", (width, width))]
        yield from ((f"blocks.{index}.norm{number}.weight", (width,)) for number in (1, 2))
        yield from _under(f"blocks.{index}", _with_biases(iter(attention)))
        yield from _under(f"blocks.{index}.mlp", _with_biases(_feed_forward(width)))
    yield "merger.ln_q.weight", (width,)
    merger = [("merger.mlp.0.weight", (merged, merged)), ("merger.mlp.2.weight", (HIDDEN, merged))]
    yield from _with_biases(iter(merger))


def _shapes(config: Config) -> Shapes:
    yield "model.embed_tokens.weight", (config["vocab_size"], HIDDEN)
    yield "model.norm.weight", (HIDDEN,)
    if not config["tie_word_embeddings"]:
        yield "lm_head.weight", (config["vocab_size"], HIDDEN)
    for index in range(LAYERS):
        yield from _under(f"model.layers.{index}", _layer(config, index))
    if "vision_config" in config:
        yield from _under("visual", _vision_tower(config["vision_config"]))


def random_weights(config: Config) -> Weights:
    """Scaled so that attention, the experts and the last token all move the output."""
    random = numpy.random.RandomState(0)  # the one generator whose stream NumPy never changes
    weights = {}
    for name, shape in _shapes(config):
        noise = random.standard_normal(shape)
        if len(shape) == 1:
            adds_one = config["model_type"] in _NORMS_ADD_ONE and "linear_attn" not in name
            weights[name] = 0.1 * noise + (name.endswith("weight") and not adds_one) - 3 * ("A_log" in name)
        elif "embed_tokens" in name and not config["tie_word_embeddings"]:
            weights[name] = noise
        else:
            weights[name] = noise / noise[0].size ** 0.5
    # Sixteen tokens take most of the probability, so sampled text repeats and n-gram drafts can be right.
    if "lm_head.weight" in weights:
        weights["lm_head.weight"][ord("A") : ord("Q")] *= 4
    return {name: tensor.astype("float32") for name, tensor in weights.items()}
