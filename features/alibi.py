"""Models that learn a token's position only from a bias on the attention scores (ALiBi)."""

from typing import Any

from ascend_compat.declare.feature import Feature

_ALWAYS = ("BloomForCausalLM", "MPTForCausalLM", "MptForCausalLM", "JAISLMHeadModel")
_FALCON = ("FalconForCausalLM", "RWForCausalLM")


def in_model(model: Any) -> bool:
    """Follows vLLM's model files. Its own `uses_alibi` leaves out Baichuan and JAIS."""
    config = model.hf_config
    names = getattr(config, "architectures", None) or ()
    if "BaichuanForCausalLM" in names:  # vLLM tells the 13B from the 7B, which has RoPE, by its width
        return bool(getattr(config, "hidden_size", 4096) != 4096)
    if any(name in _FALCON for name in names):
        return bool(getattr(config, "alibi", False))
    return any(name in _ALWAYS for name in names)


FEATURE = Feature(
    flag="a model with ALiBi: BLOOM, MPT, JAIS, Baichuan 13B, or a Falcon with alibi in its config",
    in_model=in_model,
    beyond="no release of the plugin applies the bias",
)
