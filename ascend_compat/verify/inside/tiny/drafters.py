"""Drafters for the tiny models, each made so that some of its drafts are right and some are wrong."""

from __future__ import annotations

import numpy

from ascend_compat.verify.inside.tiny import configs, derived
from ascend_compat.verify.inside.tiny.configs import HIDDEN, LAYERS, VOCABULARY
from ascend_compat.verify.inside.tiny.weights import Config, Weights

Model = tuple[Config, Weights]

#: The tiny Qwen3 often repeats this token, and so does a drafter that has it in the place of unknown tokens.
_MASK = ord("L")


def _renamed(weights: Weights, old: str, new: str) -> Weights:
    """Return the weights whose names start with `old`, with `new` in its place."""
    return {new + name.removeprefix(old): each for name, each in weights.items() if name.startswith(old)}


def _fusion(count: int) -> Weights:
    """Return a layer that mixes `count` hidden states in unequal parts, so that their order matters."""
    return {"fc.weight": numpy.hstack([numpy.eye(HIDDEN, dtype="float32") / (8 << n) for n in range(count)])}


def eagle3(target: Weights) -> Model:
    """Return an EAGLE-3 drafter for the Llama, with half of its vocabulary.

    A token's embedding enters this layer only through attention, so each token attends mostly to itself.
    """
    own = _renamed(target, "model.layers.0.", "midlayer.") | _fusion(LAYERS + 1)
    identity = numpy.eye(HIDDEN, dtype="float32")
    for name in (f"midlayer.self_attn.{part}_proj.weight" for part in "qkv"):
        own[name] = numpy.hstack([numpy.vstack([identity] * (len(own[name]) // HIDDEN)), 0.2 * own[name]])
    heads = len(own["midlayer.self_attn.q_proj.weight"]) // HIDDEN
    kept = numpy.arange(32, 32 + VOCABULARY // 2, dtype="int64")
    own |= {
        "midlayer.self_attn.o_proj.weight": numpy.hstack([identity / heads] * heads),
        "midlayer.hidden_norm.weight": target["model.layers.1.input_layernorm.weight"],
        "norm.weight": target["model.norm.weight"],
        "lm_head.weight": target["lm_head.weight"][kept],
        "d2t": kept - numpy.arange(len(kept)),
    }
    settings = {
        "architectures": ["LlamaForCausalLMEagle3"],
        "num_hidden_layers": 1,
        "draft_vocab_size": len(kept),
        "eagle_aux_hidden_state_layer_ids": list(range(LAYERS + 1)),  # the default ones need a deeper model
    }
    return configs.DENSE | settings, own


def dflash(target: Weights) -> Model:
    """Return a DFlash drafter that has the Qwen3's own layers."""
    norm = target["model.norm.weight"]
    own = _renamed(target, "model.layers.", "layers.") | _fusion(LAYERS)
    settings = {
        "architectures": ["DFlashDraftModel"],
        "block_size": 4,
        "dflash_config": {"mask_token_id": _MASK, "target_layer_ids": list(range(LAYERS))},
    }
    return configs.QWEN3 | settings, own | {"norm.weight": norm, "hidden_norm.weight": norm}


def dspark(target: Weights) -> Model:
    """Return the DFlash drafter with a head that corrects each draft by the token before it."""
    config, own = dflash(target)
    settings = {"architectures": ["Qwen3DSparkModel"], "markov_rank": HIDDEN, **config["dflash_config"]}
    return config | settings, own | {
        "markov_head.markov_w1.weight": target["model.embed_tokens.weight"],
        "markov_head.markov_w2.weight": target["lm_head.weight"] / 2,
    }


def draft_model(target: Weights) -> Model:
    """Return the Llama without its last layer."""
    last = f"model.layers.{LAYERS - 1}."
    own = {name: each for name, each in target.items() if not name.startswith(last)}
    return configs.DENSE | {"num_hidden_layers": LAYERS - 1}, own


def two_mtp_layers(target: Weights) -> Model:
    """Return the DeepSeek-V3 with two draft layers, which differ so that a mix-up shows."""
    weights = derived.with_mtp(target)
    second = _renamed(weights, f"model.layers.{LAYERS}.", f"model.layers.{LAYERS + 1}.")
    name = f"model.layers.{LAYERS + 1}.hnorm.weight"
    second[name] = second[name] / 2
    return configs.MOE | {"num_nextn_predict_layers": 2}, weights | second


def models(weights: dict[str, Weights]) -> dict[str, Model]:
    """Return each drafter by the name of its folder, given the plain models' weights by theirs."""
    return {
        "eagle3": eagle3(weights["dense"]),
        "dflash": dflash(weights["qwen3"]),
        "dspark": dspark(weights["qwen3"]),
        "draft": draft_model(weights["dense"]),
        "mtp-twice": two_mtp_layers(weights["moe"]),
    }
