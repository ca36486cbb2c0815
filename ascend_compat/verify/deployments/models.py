"""Stands in for a deployment's checkpoint, of which its file gives only the name.

A config has its architecture's sizes from `model_sizes`, and only as many layers as show each kind.
"""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from itertools import product
from typing import Any

from ascend_compat.errors import CompatError
from ascend_compat.verify.deployments import quantisation
from ascend_compat.verify.inside.miniature.model_sizes import MODELS, Sizes
from ascend_compat.verify.inside.miniature.vocabulary import SIZE


@dataclass(frozen=True)
class Family:
    architecture: str
    text: Sizes = field(default_factory=dict)
    """More keys for the config of the language model."""
    layers: int = 3
    """A drafter reads the states of three layers."""
    prefix: str = "model.layers"
    """How the checkpoint names its layers."""
    experts: tuple[str, ...] = tuple(f"mlp.experts.0.{name}_proj" for name in ("gate", "up", "down"))
    unquantised: tuple[str, ...] = ()
    """Modules of a layer that the usual recipes do not name, or treat otherwise. So is the next field."""
    quantised: tuple[str, ...] = ()
    attention: str = "grouped"
    """Decides the format of a cache of eight bits."""
    fixed_scales: bool = True
    """Whether ModelSlim gives the inputs of its attention fixed scales."""
    images: bool = False
    """Whether we have a processor for it."""


_MTP = {"num_nextn_predict_layers": 1}
_DEEPSEEK = _MTP | {"first_k_dense_replace": 1}
_GLM_5 = _MTP | {"first_k_dense_replace": 2}
#: From GLM-5.2 on, most layers reuse the indices of an earlier one.
_GLM_5_2 = _GLM_5 | {
    "index_share_for_mtp_iteration": True,
    "index_skip_topk_offset": 2,
    "index_topk_freq": 4,
    "indexer_types": ["full", "full", "shared"],
}
_DSPARK = {
    "dspark_block_size": 5,
    "dspark_markov_rank": 256,
    "dspark_noise_token_id": SIZE - 2,
    "dspark_target_layer_ids": [0, 1, 2],
}
_V4 = _MTP | _DSPARK | {"compress_ratios": [0, 4, 128, 0, 0, 0], "o_groups": 8}
_V4_1 = _MTP | _DSPARK | {"compress_ratios": [0, 2, 1, 0, 0, 0], "o_groups": 8, "dspark_n_routed_experts": 64}
_DRAFT_LAYERS = ("mtp.layers.0", "mtp.0", "mtp.1", "mtp.2")
_IN_A_VISION_MODEL = "model.language_model.layers"
_QWEN3_VL: dict[str, Any] = {"prefix": _IN_A_VISION_MODEL, "images": True}
_QWEN3_5: dict[str, Any] = _QWEN3_VL | {
    "text": {"mtp_num_hidden_layers": 1},
    "layers": 4,
    "fixed_scales": False,
}
_NUMBERED = tuple(f"block_sparse_moe.experts.0.w{number}" for number in (1, 2, 3))
_GEMMA_EXPERTS = tuple(f"experts.0.{name}_proj" for name in ("gate", "up", "down"))
_KIMI: dict[str, Any] = {"prefix": "language_model.model.layers", "attention": "latent"}
_COMPRESSING: dict[str, Any] = {"attention": "", "fixed_scales": False, "quantised": ("e_proj", "h_proj")}
_KIMI_K3_MODULES = """
    block_sparse_moe.shared_experts.gate_proj block_sparse_moe.shared_experts.up_proj
    block_sparse_moe.shared_experts.down_proj block_sparse_moe.routed_expert_down_proj
    block_sparse_moe.routed_expert_up_proj block_sparse_moe.gate mlp_res_proj self_attention_res_proj
"""
_KIMI_K3: dict[str, Any] = _KIMI | {
    "layers": 2,
    "experts": _NUMBERED,
    "unquantised": tuple(_KIMI_K3_MODULES.split()),
}

#: The first pattern that a checkpoint's name matches, in lower case, gives its family.
_FAMILIES = {
    r"deepseek-v4\.1": Family("DeepseekV41ForCausalLM", _V4_1, attention="", fixed_scales=False),
    r"deepseek-v4-pro": Family("DeepseekV4ForCausalLM", _V4 | {"o_groups": 16}, **_COMPRESSING),
    r"deepseek-v4": Family("DeepseekV4ForCausalLM", _V4, **_COMPRESSING),
    r"deepseek-v3\.2": Family("DeepseekV32ForCausalLM", _DEEPSEEK, attention="sparse"),
    r"deepseek-(v3|r1)|kimi-k2-": Family("DeepseekV3ForCausalLM", _DEEPSEEK, attention="latent"),
    r"kimi-k2\.": Family("KimiK25ForConditionalGeneration", layers=4, **_KIMI),
    r"kimi-k3\.1": Family("KimiK31ForConditionalGeneration", **_KIMI_K3),
    r"kimi-k3": Family("KimiK3ForConditionalGeneration", **_KIMI_K3),
    r"glm-5\.3-flash": Family("Glm5NextForConditionalGeneration", _MTP, 4, _IN_A_VISION_MODEL),
    r"glm-5\.[23]": Family("GlmMoeDsaForCausalLM", _GLM_5_2, attention="sparse"),
    r"glm-5": Family("GlmMoeDsaForCausalLM", _GLM_5, attention="sparse"),
    r"glm-4\.[5-7]": Family("Glm4MoeForCausalLM", _DEEPSEEK),
    r"minimax-m3": Family(
        "MiniMaxM3SparseForConditionalGeneration", layers=4, prefix=_KIMI["prefix"], experts=_NUMBERED
    ),
    r"minimax-m2": Family("MiniMaxM2ForCausalLM", experts=_NUMBERED),
    r"qwen3\.8-flash-next": Family("Qwen4ExpForConditionalGeneration", **_QWEN3_5),
    r"qwen3\.[5-8]-\d+b-a\d": Family("Qwen3_5MoeForConditionalGeneration", **_QWEN3_5),
    r"qwen3\.[5-8]": Family("Qwen3_5ForConditionalGeneration", **_QWEN3_5),
    r"qwen3-vl-\d+b-a\d": Family("Qwen3VLMoeForConditionalGeneration", **_QWEN3_VL),
    r"qwen3-vl": Family("Qwen3VLForConditionalGeneration", **_QWEN3_VL),
    r"qwen3-\d+b-a\d": Family("Qwen3MoeForCausalLM", {"num_key_value_heads": 4}),
    r"qwen3-": Family("Qwen3ForCausalLM"),
    r"qwq": Family("Qwen2ForCausalLM"),
    r"gemma-4-\d+b-a\d": Family("Gemma4ForCausalLM", layers=6, experts=_GEMMA_EXPERTS),
    r"gemma-4": Family("Gemma4ForCausalLM", {"enable_moe_block": False, "num_experts": None}, 6),
    r"hy3": Family("HYV3ForCausalLM", _MTP),
    r"step-5": Family("Step5ForConditionalGeneration", _MTP, 4),
}


def family_of(checkpoint: str) -> Family:
    """Raises CompatError for a name that is not known."""
    for pattern, family in _FAMILIES.items():
        if re.search(pattern, checkpoint.lower()):
            return family
    raise CompatError(f"no config is known for the model {checkpoint}")


def model_of(checkpoint: str) -> dict[str, Any]:
    """Return the arguments with which `inside/deployed/model.py` writes a checkpoint's config."""
    family = family_of(checkpoint)
    model_type, sizes = MODELS[family.architecture]
    text = {"num_hidden_layers": family.layers, **family.text}
    more = {"text_config": sizes["text_config"] | text} if "text_config" in sizes else text
    if family.images:
        tower = {"depth": 2, "deepstack_visual_indexes": [0] if "VL" in family.architecture else []}
        more["vision_config"] = {"out_hidden_size": 4096, **sizes.get("vision_config", {}), **tower}
        more["text_config"]["hidden_size"] = more["vision_config"]["out_hidden_size"]
    return {
        "architecture": family.architecture,
        "model_type": model_type,
        "sizes": sizes | more | quantisation.config_of(checkpoint),
        "images": family.images,
    }


def description_of(checkpoint: str) -> dict[str, Any] | None:
    """Return a checkpoint's `quant_model_description.json`, if it has one."""
    family, formats = family_of(checkpoint), quantisation.formats_of(checkpoint)
    if not formats:
        return None
    if formats.attention == "W8A8" and not family.fixed_scales:
        formats = formats._replace(attention="W8A8_DYNAMIC")
    layers = [f"{family.prefix}.{index}" for index in range(family.layers + 1)]  # the last is the draft head
    cache = family.attention if "c8" in checkpoint.lower() else ""
    kinds = quantisation.description(formats, [*layers, *_DRAFT_LAYERS], family.experts, cache)
    kinds |= {f"{layer}.{name}.weight": "FLOAT" for layer in layers for name in family.unquantised}
    for layer, name in product([*layers, *_DRAFT_LAYERS], family.quantised):
        kinds[f"{layer}.{name}.weight"] = formats.feed_forward
    if family.attention == "sparse":  # the plugin gives every norm a bias if one has it
        kinds[f"{layers[0]}.self_attn.indexer.k_norm.bias"] = "FLOAT"
    return kinds


def drafter_of(method: str, checkpoint: str) -> Sizes:
    """Return the config of a draft model for a method of `--speculative-config`."""
    plain = {
        "dtype": "bfloat16",
        "head_dim": 128,
        "hidden_size": 256,
        "intermediate_size": 2048,
        "max_position_embeddings": 4096,
        "num_attention_heads": 32,
        "num_hidden_layers": 1,
        "num_key_value_heads": 8,
        "vocab_size": SIZE,
    }
    if "Qwen3_5" in family_of(checkpoint).architecture:  # all layers of a hybrid model share one page size
        plain |= {"head_dim": 256, "num_key_value_heads": 2}
    if method == "eagle3":
        last_three = list(range(family_of(checkpoint).layers))[-3:]
        keys = ("eagle_aux_hidden_state_layer_ids", "layer_ids")  # for the V1 runner, and for the V2
        own = {"draft_vocab_size": SIZE // 2, "eagle_config": dict.fromkeys(keys, last_three)}
        return plain | own | {"architectures": ["LlamaForCausalLMEagle3"], "model_type": "llama"}
    blocks = {"mask_token_id": SIZE - 2, "target_layer_ids": [0, 1]}
    plain |= {"model_type": "qwen3", "block_size": 16, "dflash_config": blocks}
    if method == "dflash":
        return plain | {"architectures": ["DFlashDraftModel"]}
    return plain | blocks | {"architectures": ["Qwen3DSparkModel"], "markov_rank": 256}
